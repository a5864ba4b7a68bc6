import type { Severity } from "@/lib/domain/finding";
import { describeProblem, hasError } from "@/lib/domain/problems";
import { describeChange } from "@/lib/schema/targets/conversion-state";
import { convertTools } from "@/lib/schema/targets/convert";
import { definitionsOf } from "@/lib/schema/targets/definition";
import { TARGET_LABELS, type Target } from "@/lib/schema/targets/target";
import { estimateTokens } from "@/lib/schema/tokens";
import { uniqueBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { loadTools } from "../input/load-tools";
import { oneLine, plain } from "../output/terminal";

type Flags = { target: Target; json?: boolean };
/** `tool` is null where the problem is with the file, or with the set as a whole. */
type Reported = { tool: string | null; severity: Severity; message: string };

export async function convert(path: string, { target, json }: Flags): Promise<void> {
  const loaded = await loadTools(path);
  const conversion = convertTools(loaded.tools, target);
  const names = new Map(loaded.tools.map(({ id, name }) => [id, name]));
  const nameOf = (id = ""): string | null => names.get(id) ?? null;
  const changes = conversion.tools.flatMap(({ toolId, changes }) =>
    changes.map((change) => ({ tool: nameOf(toolId), ...change })),
  );
  const losses = changes
    .filter(({ kind }) => kind === "lost")
    .map(
      (change): Reported => ({
        tool: change.tool,
        severity: "note",
        message: describeChange(change),
      }),
    );
  const all: Reported[] = [
    ...loaded.problems.map(({ tool, ...problem }) => ({
      tool: tool ?? null,
      severity: problem.severity,
      message: describeProblem(problem),
    })),
    ...conversion.problems.map(({ tool, ...problem }) => ({ tool: nameOf(tool), ...problem })),
    ...losses,
  ];
  // A serious conversion loss has already been reported as a warning.
  const problems = uniqueBy(
    all.toReversed(),
    ({ tool, message }) => `${tool} ${message}`,
  ).reverse();
  const tools = definitionsOf(conversion.tools, target);
  const estimatedTokens = estimateTokens(tools);
  if (hasError(problems)) process.exitCode = 1;

  if (json) {
    console.log(stringifyJson({ tools, problems, changes, estimatedTokens }));
    return;
  }
  // The list alone goes to standard output, so that it can be saved; the worst news comes last.
  console.log(plain(stringifyJson(tools, 2)));
  const lines = ["note", "warning", "error"].flatMap((severity) =>
    problems
      .filter((problem) => problem.severity === severity)
      .map(({ tool, message }) => oneLine([severity, tool, message].filter(Boolean).join(": "))),
  );
  const summary = `${plural(conversion.tools.length, "tool")} for ${TARGET_LABELS[target]}, an estimated ${plural(estimatedTokens, "token")}.`;
  console.error([...lines, summary].join("\n"));
}
