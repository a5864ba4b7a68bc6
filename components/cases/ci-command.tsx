import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";

export const CASES_FILE = "cases.jsonl";

/** What to do with the file that was just exported. */
export function CiCommand(): ReactNode {
  return (
    <Callout tone="success" title={`Commit ${CASES_FILE} beside your tools, and run this in CI`}>
      <CodeBlock
        label="Command for CI"
        className="my-1.5"
        text={`whetstone eval tools.ts --cases ${CASES_FILE} --min-pass 100%`}
      />
      <p className="text-muted text-xs">
        It exits with 1 if a case fails. Add <code>--model</code> and <code>--system</code> to test
        what you ship: without them the built-in matcher answers.
      </p>
    </Callout>
  );
}
