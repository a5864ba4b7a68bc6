import { Check, Shield } from "lucide-react";
import { type ReactNode, useState } from "react";
import { withGuard } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { GUARDS } from "@/lib/domain/guard-table";
import type { GuardName } from "@/lib/domain/guards";

/** Offered only while the project has that guard off. */
export function GuardFix({ guard }: { guard: GuardName }): ReactNode {
  const on = useProject(({ project }) => project.guards[guard].on);
  const { update } = useProjectActions();
  const [wasOff] = useState(!on);
  const label = GUARDS.find(({ name }) => name === guard)?.label;

  function turnOn(): void {
    update((project) => withGuard(project, guard, { on: true }), { label: "turning the guard on" });
  }

  if (!on) {
    return (
      <Button size="sm" onClick={turnOn}>
        <Shield />
        Turn on {label}
      </Button>
    );
  }
  return (
    wasOff && (
      <span role="status" className="flex h-6 items-center gap-1 text-muted text-xs">
        <Check className="text-success" />
        {label} is on for the next run
      </span>
    )
  );
}
