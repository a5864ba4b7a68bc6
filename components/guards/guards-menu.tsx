"use client";

import { Shield, ShieldOff } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { useCommandTarget } from "@/components/keyboard/use-command";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { presetOf } from "@/lib/domain/guard-presets";

const GuardsForm = lazy(() => import("./guards-form"));

export function GuardsMenu(): ReactNode {
  const guards = useProject((state) => state.project.guards);
  const { update } = useProjectActions();
  const trigger = useCommandTarget("guards");
  const preset = presetOf(guards);
  return (
    <Popover
      label="Guards"
      className="w-104 p-3"
      trigger={
        <Button
          ref={trigger}
          variant="ghost"
          aria-label={`Guards: ${preset}`}
          title={`Guards: ${preset}`}
          className="px-1.75!"
        >
          {preset === "Naive" ? <ShieldOff /> : <Shield />}
          {preset !== "Hardened" && <span className="@max-lg:hidden">{preset}</span>}
        </Button>
      }
    >
      <GuardsForm
        value={guards}
        onChange={(next) => update((project) => ({ ...project, guards: next }))}
      />
    </Popover>
  );
}
