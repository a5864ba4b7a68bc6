import { Share2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useCommand } from "@/components/keyboard/use-command";
import { Button } from "@/components/ui/button";

const ShareDialog = lazy(() => import("./share-dialog"));

/** In a narrow container it shows its icon alone. */
export function ShareButton({ runId }: { runId: string }): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand(["share"], () => setOpen(true));
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Share2 />
        <span className="@max-lg:sr-only">Share</span>
      </Button>
      {open && (
        <Suspense>
          <ShareDialog runId={runId} onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </>
  );
}
