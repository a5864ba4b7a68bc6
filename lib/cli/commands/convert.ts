import type { Severity } from "@/lib/domain/finding";
import type { JsonObject } from "@/lib/domain/json";
import { describeProblem, hasError } from "@/lib/domain/problems";
import { describeChange } from "@/lib/schema/targets/conversion-state";
import { convertTools } from "@/lib/schema/targets/convert";
import { definitionsOf } from "@/lib/schema/targets/definition";
import { TARGET_LABELS, type Target } from "@/lib/schema/targets/target";
import { estimateTokens } from "@/lib/schema/tokens";
import { uniqueBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { listGroups, summaryOf } from "../input/choose-group";
import { type LoadedTools, loadGroups, toolsOfAll } from "../input/load-tools";
import { isFolder } from "../input/read-tools";
import { oneLine, plain } from "../output/terminal";

type Flags = { target: Target; json?: boolean; group?: string };
/** `tool` is null where the problem is with the file, or with the set as a whole. */
type Reported = { tool: string | null; severity: Severity; message: string };

type Converted = { tools: JsonObject[]; problems: Reported[]; changes: object[] };

function convertGroup(loaded: LoadedTools, target: Target): Converted {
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
  return { tools: definitionsOf(conversion.tools, target), problems, changes };
}

/** What groups share is given once. */
function ofAll<Item>(lists: Item[][]): Item[] {
  return lists.length > 1 ? uniqueBy(lists.flat(), (item) => stringifyJson(item)) : lists.flat();
}

export async function convert(path: string, flags: Flags): Promise<void> {
  const { target, json } = flags;
  const loaded = await loadGroups(path, undefined, flags);
  // Each group is a request of its own, with its own names and limits.
  const parts = loaded.map((group) => convertGroup(group, target));
  const tools = ofAll(parts.map((part) => part.tools));
  const problems = ofAll(parts.map((part) => part.problems));
  const changes = ofAll(parts.map((part) => part.changes));
  const groups = isFolder(path) ? loaded.map(summaryOf) : undefined;
  const estimatedTokens = estimateTokens(tools);
  if (hasError(problems)) process.exitCode = 1;

  if (json) {
    console.log(stringifyJson({ tools, problems, changes, estimatedTokens, groups }));
    return;
  }
  // The list alone goes to standard output, so that it can be saved; the worst news comes last.
  console.log(plain(stringifyJson(tools, 2)));
  const lines = ["note", "warning", "error"].flatMap((severity) =>
    problems
      .filter((problem) => problem.severity === severity)
      .map(({ tool, message }) => oneLine([severity, tool, message].filter(Boolean).join(": "))),
  );
  const summary = `${plural(toolsOfAll(loaded).tools.length, "tool")} for ${TARGET_LABELS[target]}, an estimated ${plural(estimatedTokens, "token")}.`;
  if (loaded.length > 1)
    lines.push(
      `These are the tools of ${loaded.length} groups. To take one:`,
      ...listGroups(loaded),
    );
  console.error([...lines, summary].join("\n"));
}
