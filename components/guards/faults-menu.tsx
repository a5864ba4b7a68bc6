"use client";

import { Zap } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { useCommandTarget } from "@/components/commands/use-command";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { Spinner } from "@/components/ui/spinner";
import { useWorkbench } from "@/components/workbench/store";

const FaultsForm = lazy(() => import("./faults-form"));

export function FaultsMenu(): ReactNode {
  const faults = useWorkbench((state) => state.project.faults);
  const seed = useWorkbench((state) => state.project.seed);
  const tools = useWorkbench((state) => state.analysis.tools);
  const update = useWorkbench((state) => state.update);
  const trigger = useCommandTarget("faults");
  return (
    <Popover
      label="Faults"
      className="w-112 p-3"
      trigger={
        <Button ref={trigger} variant="ghost">
          <Zap />
          Faults
          {faults.length > 0 && <Badge tone="wait">{faults.length} on</Badge>}
        </Button>
      }
    >
      <Suspense fallback={<Spinner />}>
        <FaultsForm
          tools={tools}
          value={{ faults, seed }}
          onChange={(changes) => update((project) => ({ ...project, ...changes }))}
        />
      </Suspense>
    </Popover>
  );
}
