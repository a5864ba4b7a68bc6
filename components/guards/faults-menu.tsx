"use client";

import { Zap } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { useCommandTarget } from "@/components/keyboard/use-command";
import { useProject, useProjectActions } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";

const FaultsForm = lazy(() => import("./faults-form"));

export function FaultsMenu(): ReactNode {
  const faults = useProject((state) => state.project.faults);
  const seed = useProject((state) => state.project.seed);
  const tools = useProject((state) => state.analysis.tools);
  const { update } = useProjectActions();
  const trigger = useCommandTarget("faults");
  return (
    <Popover
      label="Faults"
      className="w-112 p-3"
      trigger={
        <Button ref={trigger} variant="ghost" title="Inject faults" className="px-1.75!">
          <Zap />
          <span className={faults.length > 0 ? undefined : "sr-only"}>Faults</span>
          {faults.length > 0 && <Badge tone="wait">{faults.length} on</Badge>}
        </Button>
      }
    >
      <FaultsForm
        tools={tools}
        value={{ faults, seed }}
        onChange={(changes) => update((project) => ({ ...project, ...changes }))}
      />
    </Popover>
  );
}
