import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Run, RunSetup } from "@/lib/domain/run";
import type { MockHandler, ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { isObject } from "@/lib/domain/values";
import { WITHHELD_URL } from "./share";
import { summarize } from "./summary";

type Tools = Pick<Project, "sources" | "toolSettings"> & Partial<Project>;

/** What each tool answered in the conversation, by the name that the model called it by. */
function recordedResults(runs: Run[]): Map<string, MockHandler["byArguments"]> {
  const recorded = new Map<string, MockHandler["byArguments"]>();
  for (const { events, setup } of runs) {
    const calls = new Map(summarize(events).calls.map((call) => [call.callId, call]));
    const names = new Map(setup.tools.map(({ id, name }) => [id, name]));
    for (const event of events) {
      if (event.type !== "call-end" || !["ok", "tool-error"].includes(event.outcome)) continue;
      const call = calls.get(event.callId);
      if (!call || !isObject(call.arguments)) continue;
      const name = names.get(call.toolId ?? "") ?? call.name;
      const answer =
        event.outcome === "ok"
          ? { result: event.result }
          : { result: event.error ?? event.result, isError: true };
      recorded.set(name, [...(recorded.get(name) ?? []), { arguments: call.arguments, ...answer }]);
    }
  }
  // The first entry that matches answers, so one with few arguments must not hide one with more.
  const size = (entry: { arguments: object }): number => Object.keys(entry.arguments).length;
  for (const entries of recorded.values()) entries.sort((a, b) => size(b) - size(a));
  return recorded;
}

function fromSource({ sources, tools, edits, variant }: RunSetup): Tools {
  const originals = tools.flatMap(
    (tool): ToolSpec[] => tool.merged?.branches.map((branch) => branch.tool) ?? [],
  );
  const settings = [...tools, ...originals].flatMap(({ id, settings }) =>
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
  const recorded = recordedResults(runs);
  const settingsOf = ({ name, settings = {} }: ToolSpec): ToolSettings => ({
    ...settings,
    fallback: settings.fallback && { ...settings.fallback, tool: idOf(settings.fallback.tool) },
    dependsOn: settings.dependsOn?.map((each) => ({ ...each, tool: idOf(each.tool) })),
    handler: recorded.has(name)
      ? { kind: "mock", byArguments: recorded.get(name) ?? [] }
      : undefined,
  });
  const listed = tools.map(({ name, description, inputSchema, outputSchema }) => ({
    name,
    description,
    inputSchema,
    outputSchema,
  }));
  const text = `${JSON.stringify({ tools: listed }, null, 2)}\n`;
  const choice = model.toolChoice;
  const toolChoice = typeof choice === "object" ? { toolId: idOf(choice.toolId) } : choice;
  return {
    model: { ...model, toolChoice },
    sources: [{ kind: "files", id: "tools", files: [{ path: "tools.json", text }] }],
    toolSettings: Object.fromEntries(tools.map((tool) => [tool.name, settingsOf(tool)])),
    faults: faults.map((fault) => ({ ...fault, toolId: fault.toolId && idOf(fault.toolId) })),
  };
}

/** A project in which to try a shared conversation again, set up as its last turn was. */
export function forkProject(runs: Run[]): Project {
  const last = runs.at(-1);
  if (!last) throw new Error("A conversation has at least one run.");
  const model = last.setup.model.baseUrl === WITHHELD_URL ? BUILTIN_MODEL : last.setup.model;
  const setup = { ...last.setup, model };
  const questions = runs
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === "user-message" && event.by === "user" ? event.text : []));
  return newProject({
    name: `Fork: ${questions[0]?.trim().slice(0, 60) || "a shared run"}`,
    system: setup.system,
    model,
    guards: setup.guards,
    faults: setup.faults,
    // Faults strike where the seed says, so it is part of what is tried again.
    seed: setup.faults.length > 0 ? last.options.seed : undefined,
    questions: [...new Set(questions)],
    ...(setup.sources.length > 0 ? fromSource(setup) : fromSpecs(setup, runs)),
  });
}
