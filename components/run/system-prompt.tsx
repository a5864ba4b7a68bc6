import type { ReactNode } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Disclosure } from "@/components/ui/disclosure";
import { Textarea } from "@/components/ui/input";

export function SystemPrompt(): ReactNode {
  const system = useProject(({ project }) => project.system);
  const { update } = useProjectActions();
  return (
    <Disclosure
      className="shrink-0 border-b px-3 py-0.5 open:pb-3"
      summary={
        <>
          <span className="shrink-0">System prompt</span>
          <span aria-hidden className="ml-1 truncate in-open:hidden font-normal text-faint">
            {system.slice(0, 200) || "none"}
          </span>
        </>
      }
    >
      <Textarea
        aria-label="System prompt"
        placeholder="Instructions that the model reads before every question"
        value={system}
        onChange={({ target }) =>
          update((project) => ({ ...project, system: target.value }), {
            label: "the change to the system prompt",
            typing: true,
          })
        }
        className="max-h-48 min-h-16"
      />
    </Disclosure>
  );
}
