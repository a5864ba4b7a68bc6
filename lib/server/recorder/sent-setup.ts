import { LRUCache } from "lru-cache";
import { NAIVE } from "@/lib/domain/guard-presets";
import type { RunSetup } from "@/lib/domain/run";
import type { Offered } from "@/lib/trace/transcripts/judge-call";
import type { SentConversation } from "@/lib/trace/transcripts/read-request";
import { shortHash } from "@/lib/trace/transcripts/reply-index";
import { memoized } from "@/lib/utils/collections";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { readDefinitions } from "../transcripts/transcript-runs";
import type { ModelRequest, Overlay } from "./middleware";

const MAX_CACHED = 64;

const hashOf = (value: unknown): string => shortHash(stringifyJson(value));
const hashOfTool = memoized<object, string>(hashOf);

/** The model, system prompt and tools of a request. Requests that send the same share one object. */
export type SentSetup = Pick<Overlay, "toolIds"> & {
  key: string;
  setup: RunSetup;
  offered: Offered;
};

export function createSetupReader(): (request: ModelRequest, sent: SentConversation) => SentSetup {
  const definitions = new LRUCache<string, ReturnType<typeof readDefinitions>>({ max: MAX_CACHED });
  const setups = new LRUCache<string, SentSetup>({ max: MAX_CACHED });

  return ({ model, overlay = {} }, { system, tools: written }) => {
    const { toolIds, variant = "As sent", edits = [], faults = [] } = overlay;
    const toolsKey =
      Array.isArray(written) && written.every(isObject)
        ? shortHash(written.map(hashOfTool).join())
        : hashOf(written);
    const key = hashOf([toolsKey, model, system, variant, edits, faults]);
    const known = setups.get(key);
    if (known) return known;
    const read = definitions.get(toolsKey) ?? readDefinitions(written);
    definitions.set(toolsKey, read);
    const tools = read.tools.map((tool) => ({ ...tool, id: toolIds?.get(tool.name) ?? tool.id }));
    const setup = { sources: [], variant, edits, faults, guards: NAIVE, tools, system, model };
    const sentSetup = { key, setup, offered: read.offered, toolIds };
    setups.set(key, sentSetup);
    return sentSetup;
  };
}
