import type { Json, JsonObject } from "@/lib/domain/json";
import type { Delta } from "@/lib/domain/model";
import { textAt } from "@/lib/utils/json";
import type { Draft } from "../remote/draft";
import type { ChunkReader } from "./wire";

/** What a chunk does to a numbered block: opens it as a call, or adds `holder[field]` to it. */
export type BlockChange = { block: Json | undefined } & (
  | { opensCall: string }
  | { part: Delta["part"]; holder: JsonObject; field: string }
);

/** For an API that streams in blocks: reports each delta, and keeps a run of them as one chunk. */
export function mergeDeltas(
  draft: Draft,
  changeIn: (chunk: Json) => BlockChange | undefined,
): ChunkReader {
  const chunks: Json[] = [];
  const calls = new Map<Json | undefined, { call: number; name: string }>();
  let run: Extract<BlockChange, { part: string }> | undefined;

  function take(chunk: Json): void {
    const change = changeIn(chunk);
    if (!change || "opensCall" in change) {
      chunks.push(chunk);
      run = undefined;
      if (!change) return;
      const call = { call: calls.size, name: change.opensCall };
      calls.set(change.block, call);
      draft.onDelta({ part: "arguments", text: "", ...call });
      return;
    }
    const { block, part, holder, field } = change;
    const text = textAt(holder, field);
    if (text) draft.onDelta({ part, text, ...(part === "arguments" && calls.get(block)) });
    if (run && run.block === block && run.part === part) {
      run.holder[field] = textAt(run.holder, field) + text;
    } else {
      chunks.push(chunk);
      run = change;
    }
  }

  return { take, end: () => chunks };
}
