import { Columns2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useCommand } from "@/components/keyboard/use-command";
import { IconButton } from "@/components/ui/button";
import type { RunView } from "@/lib/domain/run";

const AskTwoDialog = lazy(() => import("./ask-two-dialog"));

export function AskTwoButton({ last }: { last?: RunView }): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand(["ask-two"], () => setOpen(true));
  return (
    <>
      <IconButton
        label="Ask two variants or models at once"
        className="@max-md:hidden"
        onClick={() => setOpen(true)}
      >
        <Columns2 />
      </IconButton>
      <Suspense>{open && <AskTwoDialog last={last} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
