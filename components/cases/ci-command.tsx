import type { ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { useProject } from "@/components/project/store";
import { Callout } from "@/components/ui/callout";
import { expectedCallsIn } from "@/lib/domain/case-tools";
import { chooseHandler } from "@/lib/domain/handler-choice";
import type { ToolSpec } from "@/lib/domain/tool";

export const CASES_FILE = "cases.jsonl";

/**
 * The command allows no host and starts no server, and nobody is there to answer by hand.
 * A tool from a transcript has no handler here, and its real one may need more than the sandbox has.
 */
function mayMeetStandIn(tool: ToolSpec): boolean {
  const { kind } = chooseHandler(tool, { sources: [] });
  return kind !== "code" && tool.settings?.handler?.kind !== "mock";
}

/** What to do with the file that was just exported. */
export function CiCommand(): ReactNode {
  const gradesCallsOnly = useProject(({ analysis, project }) => {
    const mocked = new Set(analysis.tools.filter(mayMeetStandIn).map(({ id }) => id));
    return project.cases.flatMap(expectedCallsIn).some(({ tool }) => mocked.has(tool));
  });
  return (
    <Callout tone="success" title={`Commit ${CASES_FILE} beside your tools, and run this in CI`}>
      <CodeBlock
        label="Command for CI"
        className="my-1.5"
        text={`whetstone eval tools.ts --cases ${CASES_FILE} --min-pass 100%${gradesCallsOnly ? " --first-step" : ""}`}
      />
      <p className="text-muted text-xs">
        It exits with 1 if a case fails. Add <code>--model</code> and <code>--system</code> to test
        what you ship: without them the built-in matcher answers.
        {gradesCallsOnly &&
          " Some of the handlers may not run there, so it grades only the first reply."}
      </p>
    </Callout>
  );
}
