"use client";

import type { ReactNode } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { plural } from "@/lib/utils/phrases";

/** The rules turned off for one tool, or without `toolId` for anything. */
export function RulesOff({ toolId }: { toolId?: string }): ReactNode {
  const lintOff = useProject(({ project }) => project.lintOff);
  const { update } = useProjectActions();
  const entries = lintOff.filter((entry) => !toolId || !entry.toolId || entry.toolId === toolId);
  if (entries.length === 0) return null;

  function turnOn(entry: (typeof lintOff)[number]): void {
    const others = lintOff.filter((each) => each !== entry);
    update((project) => ({ ...project, lintOff: others }), { label: `turning on ${entry.rule}` });
  }

  return (
    <Disclosure summary={`${plural(entries.length, "rule")} turned off`}>
      <ul className="divide-y rounded-md border text-xs">
        {entries.map((entry) => (
          <li
            key={`${entry.rule} ${entry.toolId}`}
            className="flex items-center gap-2 py-1 pr-1 pl-2.5"
          >
            <code className="font-mono">{entry.rule}</code>
            <span className="grow truncate text-faint">for {entry.toolId ?? "the project"}</span>
            <Button size="sm" onClick={() => turnOn(entry)}>
              Turn on
            </Button>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
