import { readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { FoundTool, Location, Requests, SourceProblem } from "@/lib/sandbox/protocol";
import { explain, mockReasonOf, settingsOf } from "@/lib/sandbox/vm/describe";
import { isRecord, MissingDependency } from "@/lib/sandbox/vm/missing";
import { optionsOf } from "@/lib/sandbox/vm/options";
import { zodVersionOf } from "@/lib/sandbox/vm/schemas";
import { uniqueBy } from "@/lib/utils/collections";
import { messageOf } from "@/lib/utils/errors";
import type { LoadPlan } from "../protocol";
import type { LoadedTools } from "./load-tools";
import type { NativeTool } from "./native-tool";
import { type Failure, loadFailures } from "./start-up";

const MISSING_PACKAGE = /Cannot find (?:package|module) '((?:@[\w.-]+\/)?\w[\w.-]*)[^']*'/;
const NO_TOOLS =
  "No tools were found. Export the tools, an agent or an MCP server, or build them in whetstone.tools.ts.";

function createLocator({ root, entries, texts }: LoadPlan) {
  const [entry = root] = entries;
  const files = Object.keys(texts).length > 0 ? texts : { [entry]: readFileSync(entry, "utf8") };
  const inSource = (file: string): string => relative(root, file).replaceAll(sep, "/");
  const start: Location = { file: inSource(entry), line: 1 };
  return {
    start,
    /** Where a tool that a package or a loop made is first named. */
    ofName(name: string): Location {
      for (const [file, text] of Object.entries(files)) {
        const at = Math.max(...['"', "'", "`"].map((mark) => text.indexOf(mark + name + mark)));
        if (at >= 0) return { file: inSource(file), line: text.slice(0, at).split("\n").length };
      }
      return start;
    },
    /** The innermost line of the source that an error names. */
    ofError({ error, file }: Failure): Location {
      const stack = isRecord(error) ? String(error.stack) : "";
      for (const [, place = "", line] of stack.matchAll(/(?:\(|at |^)([^\n(]+?):(\d+):\d+/gm)) {
        const path = place.startsWith("file:") ? fileURLToPath(place) : place;
        if (path in files) return { file: inSource(path), line: Number(line) };
      }
      return { file: inSource(file), line: 1 };
    },
  };
}

function causeOf(error: unknown, root: string): string {
  const message = messageOf(error).replace(/\nRequire stack:.*/s, "");
  const name = MISSING_PACKAGE.exec(message)?.[1];
  if (name)
    return `The package ${name} cannot be found. Install the project's packages, and build those of its workspace.`;
  return message.replaceAll(join(root, sep), "").replace(/\.?$/, ".");
}

/** The tools by their keys, which tell apart those that share a name. */
export function byKey(tools: NativeTool[]): Map<string, NativeTool> {
  const keyed = new Map<string, NativeTool>();
  for (const tool of tools) {
    let key = tool.name;
    for (let count = 2; keyed.has(key); count++) key = `${tool.name}#${count}`;
    keyed.set(key, tool);
  }
  return keyed;
}

export function describe(loaded: LoadedTools, plan: LoadPlan): Requests["describe"]["answer"] {
  const locate = createLocator(plan);
  const problems: SourceProblem[] = [];
  const locationOf = ({ name, definition }: Pick<NativeTool, "name" | "definition">): Location =>
    definition ? { file: definition.file, line: definition.site.line } : locate.ofName(name);

  function describeTool([key, tool]: [string, NativeTool]): FoundTool {
    const { name, description, inputSchema, outputSchema, config, definition } = tool;
    const location = locationOf(tool);
    // A tool that the application did not build may use what only the application has.
    const reason = definition?.isEntered ? mockReasonOf(definition, new Set()) : undefined;
    return {
      ...location,
      key,
      name,
      description,
      inputSchema,
      outputSchema,
      gap: definition?.isNameGuessed && definition.name === name ? "name" : undefined,
      site: definition?.site.index ?? -1,
      zod: zodVersionOf(tool.validator),
      hasHandler: tool.run !== undefined && !reason,
      usesFetch: false,
      hasToModelOutput: typeof config.toModelOutput === "function",
      mockReason: reason,
      // What a package says about its own tools is not the user's word.
      settings: plan.isInstalled ? {} : settingsOf(tool),
      options: optionsOf({ config, site: definition?.site }, (member, error) => {
        const message = explain(`\`${member}\` of \`${name}\``, error);
        problems.push({ ...location, severity: "warning", tool: name, message });
      }),
    };
  }

  const tools = [...byKey(loaded.tools)].map(describeTool);
  for (const broken of loaded.broken) {
    const message = explain(`The definition of \`${broken.name}\``, broken.error);
    const isOurLimit = broken.error instanceof MissingDependency || undefined;
    problems.push({
      ...locationOf(broken),
      severity: "error",
      tool: broken.name,
      message,
      isOurLimit,
    });
  }
  // A file that failed matters only as a warning if it held no tools, and others loaded.
  const lacksTools = (file: string): boolean =>
    plan.modules.some(
      ({ path, sites }) => sites.some((site) => !site.isOmitted) && join(plan.root, path) === file,
    ) && !tools.some((tool) => join(plan.root, tool.file) === file);
  const failed = loadFailures().map(
    (failure): SourceProblem => ({
      ...locate.ofError(failure),
      severity: tools.length === 0 || lacksTools(failure.file) ? "error" : "warning",
      isOurLimit: MISSING_PACKAGE.test(messageOf(failure.error)) || undefined,
      message: `Loading failed: ${causeOf(failure.error, plan.root)}`,
    }),
  );
  const worstFirst = failed.toSorted((a, b) => a.severity.localeCompare(b.severity));
  problems.push(...uniqueBy(worstFirst, ({ message }) => message));
  if (tools.length + problems.length === 0) {
    problems.push({ ...locate.start, severity: "warning", message: NO_TOOLS });
  }
  return { tools, problems, needsDefaults: loaded.needsDefaults };
}
