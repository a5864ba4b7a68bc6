import { LRUCache } from "lru-cache";
import { NAIVE } from "@/lib/domain/guard-presets";
import type { Json } from "@/lib/domain/json";
import { RUN_FORMAT, type Run, type RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { findEntries } from "@/lib/sources/documents/find-entries";
import { readEntry } from "@/lib/sources/documents/read-entry";
import { inferTools } from "@/lib/trace/transcripts/infer-tools";
import type { Offered } from "@/lib/trace/transcripts/judge-call";
import type { Transcript } from "@/lib/trace/transcripts/transcript";
import { transcriptEvents } from "@/lib/trace/transcripts/transcript-events";
import { stringifyJson } from "@/lib/utils/json";

export type TranscriptRuns = {
  /** One for each turn. */
  runs: Run[];
  /** Those that the transcript defines. */
  tools: ToolSpec[];
  /** Why a definition was not used. */
  complaints: string[];
};

type Definitions = Omit<TranscriptRuns, "runs"> & { offered: Offered };

export function readDefinitions(written: Json): Definitions {
  const offered: Offered = new Map();
  const complaints: string[] = [];
  for (const entry of findEntries({ tools: written })) {
    const { name, tool, problem } = readEntry(entry);
    if (problem?.severity === "error") complaints.push(`${name ?? "A tool"}: ${problem.message}`);
    if (name !== undefined && !offered.has(name)) {
      offered.set(name, tool && { id: name, ...tool, place: { sourceId: "tools" } });
    }
  }
  return { ...definitionsOf(offered), complaints };
}

function definitionsOf(offered: Offered): Definitions {
  return {
    offered,
    complaints: [],
    tools: [...offered.values()].filter((tool) => tool !== undefined),
  };
}

/**
 * Turns transcripts into runs. Those of one agent share their setup, which is read and stored once.
 * With `judgedBy`, calls are judged against those tools, and not against a transcript's own.
 */
export function createRunReader(judgedBy?: Offered): (transcript: Transcript) => TranscriptRuns {
  const known = new LRUCache<string, Definitions & { setup: RunSetup }>({ max: 16 });

  return (transcript) => {
    const { format, model: id = "", tools: written = [], pieces } = transcript;
    const system = pieces
      .flatMap((piece) => (piece.type === "system" ? piece.text : []))
      .join("\n\n");
    const model = { provider: format.provider, id };
    const key = stringifyJson([model, system, written]);
    let shared = known.get(key);
    if (!shared) {
      const definitions = judgedBy ? definitionsOf(judgedBy) : readDefinitions(written);
      const bare = { sources: [], variant: "Transcript", edits: [], guards: NAIVE, faults: [] };
      shared = { ...definitions, setup: { ...bare, tools: definitions.tools, system, model } };
      known.set(key, shared);
    }

    const turns = transcriptEvents(transcript, shared.offered);
    const events = shared.offered.size > 0 ? undefined : turns.flatMap((turn) => turn.events);
    const setup = events
      ? { ...shared.setup, tools: [...inferTools(new Map(), events).values()] }
      : shared.setup;
    const runs = turns.map(
      ({ startedAt = Date.now(), events }): Run => ({
        version: RUN_FORMAT,
        id: "",
        startedAt,
        setup,
        options: { seed: 0 },
        events,
      }),
    );
    return { runs, tools: shared.tools, complaints: shared.complaints };
  };
}
