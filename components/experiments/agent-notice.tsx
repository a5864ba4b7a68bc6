import type { ReactNode } from "react";
import { useProject, useProjectStore } from "@/components/project/store";
import { Checkbox } from "@/components/ui/checkbox";
import { InlineCode } from "@/components/ui/inline-code";
import { fitsAgent } from "@/lib/domain/agent-cases";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import { plural } from "@/lib/utils/phrases";
import { useAgent } from "./use-agent";

/** Says whether cases run on the user's own agent or on our loop, in a project that has an agent. */
export function AgentNotice({ isBrief }: { isBrief?: boolean }): ReactNode {
  const store = useProjectStore();
  const { command, agent, isLoading } = useAgent();
  const project = useProject((state) => state.project);
  if (command === undefined) {
    if (isLoading || !capturedSourceOf(project)) return null;
    return (
      <p className="text-muted text-xs">
        <InlineCode text="Cases run on Whetstone's own loop, where mocks answer. To run them on your agent, start `whetstone serve --agent COMMAND` in its folder." />
      </p>
    );
  }
  const leftOut = project.cases.filter((test) => !fitsAgent(test)).length;
  return (
    <div className="flex flex-col items-start gap-1">
      <Checkbox
        label="Run the cases on my own agent"
        checked={agent ?? false}
        onChange={(on) => store.setState({ skipsAgent: !on })}
      />
      {agent && (
        <p className="wrap-anywhere text-muted text-xs">
          Each run starts <code className="font-mono text-ink">{command}</code>
          {isBrief ? "." : ", with the question in WHETSTONE_PROMPT and on standard input."}
          {!isBrief &&
            " A call is graded and then kept from the agent, unless the tool's effect is set to Read on its Run tab. The ready-made studies use Whetstone's own loop."}
          {leftOut > 0 &&
            ` It is given only a question, which leaves out ${plural(leftOut, "case")} with a history or other context.`}
        </p>
      )}
    </div>
  );
}
