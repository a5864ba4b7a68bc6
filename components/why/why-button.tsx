import { ScanSearch } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button } from "@/components/ui/button";
import type { RunView } from "@/lib/domain/run";

const WhyDialog = lazy(() => import("./why-dialog"));

/** `onKept` is told the tool of an edit that the user has kept. */
type Props = { run: RunView; step: number; onKept: (toolId?: string) => void };

export function WhyButton({ run, step, onKept }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const call = run.events.find((event) => event.type === "call-start" && event.step === step);
  const called = call?.type === "call-start" ? call.name : null;
  const title = called === null ? "Why no tool?" : `Why ${called}?`;
  return (
    <>
      <Button size="sm" className="max-w-full" onClick={() => setOpen(true)}>
        <ScanSearch /> <span className="truncate">{title}</span>
      </Button>
      <Suspense>
        {open && (
          <WhyDialog
            {...{ run, step, title }}
            calledInRun={called}
            onKept={(toolId) => {
              setOpen(false);
              onKept(toolId);
            }}
            onClose={() => setOpen(false)}
          />
        )}
      </Suspense>
    </>
  );
}
