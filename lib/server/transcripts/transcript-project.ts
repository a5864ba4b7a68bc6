import { LIMITS } from "@/lib/domain/limits";
import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { createResultCollector } from "@/lib/trace/recorded-results";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { toolsSource } from "@/lib/trace/tools-source";
import { inferTools } from "@/lib/trace/transcripts/infer-tools";
import { stringifyJson } from "@/lib/utils/json";
import { agree, megabytes, named } from "@/lib/utils/phrases";
import type { TranscriptRuns } from "./transcript-runs";

const MOST_QUESTIONS = 5;
const MOST_COMPLAINTS = 5;
const LONGEST_QUESTION = 500;

/** Gathers the tools of many transcripts, and what they answered, to add them to a project. */
type ProjectBuilder = {
  add: (transcript: TranscriptRuns) => void;
  /** Adds only what the project lacks. `ownNames` are the names of the tools that it has. */
  addTo: (project: Project, ownNames: Set<string>) => { project: Project; notes: string[] };
};

function unusedSourceId({ sources }: Project, wanted: string): string {
  let id = wanted;
  for (let number = 2; sources.some((source) => source.id === id); number++)
    id = `${wanted}-${number}`;
  return id;
}

export function createProjectBuilder(): ProjectBuilder {
  const defined = new Map<string, ToolSpec>();
  const inferred = new Map<string, ToolSpec>();
  const redefined = new Map<string, ToolSpec>();
  const results = createResultCollector();
  const questions = new Set<string>();
  const complaints = new Set<string>();
  let system = "";
  let overflowed = false;

  function define(tool: ToolSpec): void {
    const first = defined.get(tool.name);
    if (!first) defined.set(tool.name, tool);
    else if (first !== tool && stringifyJson(first) !== stringifyJson(tool))
      redefined.set(tool.name, tool);
  }

  return {
    add({ runs, tools, complaints: more }) {
      system ||= runs[0]?.setup.system ?? "";
      const question = runs.map(({ events }) => questionOf(events)).find(Boolean);
      if (question && question.length <= LONGEST_QUESTION && questions.size < MOST_QUESTIONS)
        questions.add(question);
      for (const complaint of more)
        if (complaints.size < MOST_COMPLAINTS) complaints.add(complaint);
      overflowed ||= defined.size + inferred.size >= LIMITS.tools;
      if (overflowed) return;
      tools.forEach(define);
      for (const run of runs) {
        results.add(run);
        const undefinedCalls = run.events.filter(
          (event) =>
            event.type === "call-start" && event.toolId !== undefined && !defined.has(event.name),
        );
        inferTools(inferred, undefinedCalls);
      }
    },

    addTo(project, ownNames) {
      const isNew = ({ name }: ToolSpec): boolean => !ownNames.has(name);
      const room = Math.max(0, LIMITS.tools - ownNames.size);
      const unknown = [...inferred.values()].filter(({ name }) => !defined.has(name));
      const lacking = [...defined.values(), ...unknown].filter(isNew);
      const added = lacking.slice(0, room);
      const guessed = added.filter(({ name }) => !defined.has(name));
      const kept = [...defined.values()].filter((tool) => !isNew(tool));
      const differing = [...redefined.values()].filter(isNew);
      const lists = {
        "imported-tools": added.filter(({ name }) => defined.has(name)),
        "inferred-tools": guessed,
      };
      const sources = Object.entries(lists).flatMap(([id, tools]) =>
        tools.length > 0 ? toolsSource(unusedSourceId(project, id), tools) : [],
      );
      const mocks = added.flatMap(({ name }) => {
        const handler = results.mockOf(name);
        return handler ? [[name, { handler, ...project.toolSettings[name] }] as const] : [];
      });
      const hasTools = ownNames.size > 0;
      const notes = [
        hasTools &&
          added.length > 0 &&
          `The project did not have ${named(added)}, so ${agree(added, "it was", "they were")} added.`,
        kept.length > 0 &&
          `The project keeps its own ${named(kept)}. Calls were checked against the transcripts' definitions.`,
        hasTools &&
          system !== "" &&
          project.system === "" &&
          "The project had no system prompt, and now has that of the transcripts.",
        system !== "" &&
          project.system !== "" &&
          project.system !== system &&
          "The project keeps its own system prompt, which differs from that of the transcripts.",
        guessed.length > 0 &&
          `${named(guessed)} had no definition, so ${agree(guessed, "its", "their")} parameters are inferred from the calls, with no description.`,
        differing.length > 0 &&
          `Transcripts differ on ${named(differing)}. Each was checked against its own definition, and the project has the first.`,
        results.isFull() &&
          `The mocks hold ${megabytes(LIMITS.recordedBytes)} of the recorded results, and generate any other. The runs hold them all.`,
        (overflowed || lacking.length > room) &&
          `The project has only the first ${LIMITS.tools.toLocaleString("en")} tools.`,
        ...[...complaints].map((complaint) => `A definition was not used. ${complaint}`),
      ];
      return {
        project: {
          ...project,
          sources: [...project.sources, ...sources],
          toolSettings: { ...project.toolSettings, ...Object.fromEntries(mocks) },
          system: project.system || system,
          questions: project.questions.length > 0 ? project.questions : [...questions],
        },
        notes: notes.filter((note) => note !== false),
      };
    },
  };
}
