import { LIMITS } from "@/lib/domain/limits";
import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { createRecorder } from "@/lib/trace/recorded-results";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { toolsSource } from "@/lib/trace/tools-source";
import { inferTools } from "@/lib/trace/transcripts/infer-tools";
import { stringifyJson } from "@/lib/utils/json";
import { agree, megabytes, named } from "@/lib/utils/phrases";
import type { TranscriptRuns } from "./transcript-runs";

const MOST_QUESTIONS = 5;
const MOST_COMPLAINTS = 5;
const LONGEST_QUESTION = 500;

type Fields = Pick<Project, "sources" | "toolSettings" | "system" | "questions">;

/** Gathers the tools of many transcripts, and what they answered, into one project. */
type ProjectBuilder = {
  add: (transcript: TranscriptRuns) => void;
  finish: () => { fields: Fields; notes: string[] };
};

export function createProjectBuilder(): ProjectBuilder {
  const defined = new Map<string, ToolSpec>();
  const inferred = new Map<string, ToolSpec>();
  const redefined = new Map<string, ToolSpec>();
  const recorder = createRecorder();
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
        recorder.add(run);
        const undefinedCalls = run.events.filter(
          (event) =>
            event.type === "call-start" && event.toolId !== undefined && !defined.has(event.name),
        );
        inferTools(inferred, undefinedCalls);
      }
    },

    finish() {
      const guessed = [...inferred.values()].filter(({ name }) => !defined.has(name));
      const lists = { tools: [...defined.values()], "inferred-tools": guessed };
      const mocks = [...defined.values(), ...guessed].flatMap(({ name }) => {
        const handler = recorder.mockOf(name);
        return handler ? [[name, { handler }] as const] : [];
      });
      const notes = [
        guessed.length > 0 &&
          `${named(guessed)} had no definition, so ${agree(guessed, "its", "their")} parameters are inferred from the calls, with no description.`,
        redefined.size > 0 &&
          `Transcripts differ on ${named([...redefined.values()])}. Each was checked against its own definition, and the project has the first.`,
        recorder.isFull() &&
          `The mocks hold ${megabytes(LIMITS.recordedBytes)} of the recorded results, and generate any other. The runs hold them all.`,
        overflowed && `The project has only the first ${LIMITS.tools.toLocaleString("en")} tools.`,
        ...[...complaints].map((complaint) => `A definition was not used. ${complaint}`),
      ];
      return {
        fields: {
          sources: Object.entries(lists).flatMap(([id, tools]) =>
            tools.length > 0 ? toolsSource(id, tools) : [],
          ),
          toolSettings: Object.fromEntries(mocks),
          system,
          questions: [...questions],
        },
        notes: notes.filter((note) => note !== false),
      };
    },
  };
}
