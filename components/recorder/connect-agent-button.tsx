import { Radio } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";

const ConnectAgentDialog = lazy(async () => ({
  default: (await import("./connect-agent-dialog")).ConnectAgentDialog,
}));

export function ConnectAgentButton({ children, ...props }: ButtonProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setIsOpen(true)} {...props}>
        {children ?? (
          <>
            <Radio />
            Connect your agent
          </>
        )}
      </Button>
      <Suspense>{isOpen && <ConnectAgentDialog onClose={() => setIsOpen(false)} />}</Suspense>
    </>
  );
}
