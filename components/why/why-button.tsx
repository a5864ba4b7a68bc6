import { ScanSearch } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button } from "@/components/ui/button";
import type { RunView } from "@/lib/domain/run";

const WhyDialog = lazy(() => import("./why-dialog"));

export function WhyButton({ run, step }: { run: RunView; step: number }): ReactNode {
  const [open, setOpen] = useState(false);
  const hasCall = run.events.some((event) => event.type === "call-start" && event.step === step);
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        <ScanSearch /> {hasCall ? "Why this tool?" : "Why no tool?"}
      </Button>
      <Suspense>
        {open && <WhyDialog run={run} step={step} onClose={() => setOpen(false)} />}
      </Suspense>
    </>
  );
}
