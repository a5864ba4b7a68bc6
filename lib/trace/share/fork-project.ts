import { HARDENED } from "@/lib/domain/guard-presets";
import { wholeSystemOf } from "@/lib/domain/mcp-instructions";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Run, RunSetup } from "@/lib/domain/run";
import { isLeftOut, LEFT_OUT } from "@/lib/domain/share";
import type { ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";
import { createResultCollector } from "../recorded-results";
import { importOf } from "../timeline/timeline";
import { toolsSource } from "../tools-source";
import { WITHHELD_URL } from "./share-setup";

type Tools = Pick<Project, "sources" | "toolSettings"> & Partial<Project>;

function fromSource({ sources, tools, edits, variant }: RunSetup): Tools {
  const settings = [...tools, ...tools.flatMap(originalsOf)].flatMap(({ id, settings }) =>
    settings ? [[id, settings] as const] : [],
  );
  return {
    sources,
    toolSettings: Object.fromEntries(settings),
    variants: [{ id: "shared", name: variant, edits }],
    activeVariantId: "shared",
  };
}

/** In the new document each tool's name is its id, so whatever refers to an id follows. */
function fromSpecs({ tools, faults, model }: RunSetup, runs: Run[]): Tools {
  const names = new Map(tools.map(({ id, name }) => [id, name]));
  const idOf = (id: string): string => names.get(id) ?? id;
  const results = createResultCollector(Number.POSITIVE_INFINITY);
  runs.forEach(results.add);
  const settingsOf = ({ name, settings = {} }: ToolSpec): ToolSettings => ({
    ...settings,
    fallback: settings.fallback && { ...settings.fallback, tool: idOf(settings.fallback.tool) },
    dependsOn: settings.dependsOn?.map((each) => ({ ...each, tool: idOf(each.tool) })),
    handler: results.mockOf(name),
  });
  const choice = model.toolChoice;
  const toolChoice = typeof choice === "object" ? { toolId: idOf(choice.toolId) } : choice;
  return {
    model: { ...model, toolChoice },
    sources: [toolsSource("tools", tools)],
    toolSettings: Object.fromEntries(tools.map((tool) => [tool.name, settingsOf(tool)])),
    faults: faults.map((fault) => ({ ...fault, toolId: fault.toolId && idOf(fault.toolId) })),
  };
}

/** The placeholder for a result that was left out of the share must not become a mock's result. */
function withSharedResults(run: Run): Run {
  const events = run.events.filter(
    (event) => event.type !== "call-end" || !isLeftOut(event.result),
  );
  return { ...run, events };
}

/** A project in which to try a shared conversation again, set up as its last turn was. */
export function forkProject(runs: Run[]): Project {
  const last = runs.at(-1);
  if (!last) throw new Error("A conversation has at least one run.");
  // A transcript tells neither where its model was served nor what its host guarded against.
  const imported = importOf(last.events) !== undefined;
  const model =
    imported || last.setup.model.baseUrl === WITHHELD_URL ? BUILTIN_MODEL : last.setup.model;
  const setup = { ...last.setup, model };
  const questions = runs
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === "user-message" && event.by === "user" ? event.text : []));
  return newProject({
    name: `Fork: ${questions[0]?.trim().slice(0, 60) || "a shared run"}`,
    system: setup.system === LEFT_OUT ? "" : wholeSystemOf(setup),
    model,
    guards: imported ? HARDENED : setup.guards,
    faults: setup.faults,
    // The seed decides where faults are injected, so the fork needs the same seed.
    seed: setup.faults.length > 0 ? last.options.seed : undefined,
    questions: [...new Set(questions)],
    ...(setup.sources.length > 0
      ? fromSource(setup)
      : fromSpecs(setup, runs.map(withSharedResults))),
  });
}
