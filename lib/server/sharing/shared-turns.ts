import type { RunEvent } from "@/lib/domain/event";
import type { ModelSettings } from "@/lib/domain/model";
import type { Run, RunView } from "@/lib/domain/run";
import type { PackedConversation, PackedRun } from "@/lib/domain/run-file";
import { LEFT_OUT } from "@/lib/domain/share";
import type { ShareContents } from "@/lib/domain/share-link";
import { endpointOf, originOf } from "@/lib/models/providers";
import type { RunStore } from "@/lib/store/runs/run-store";
import { lastSeq } from "@/lib/trace/append-events";
import { type ConversationMask, conversationMask } from "@/lib/trace/share/conversation-mask";
import { maskValue } from "@/lib/trace/share/mask";
import { shareRun } from "@/lib/trace/share/share";
import { showsRequestField } from "@/lib/trace/share/share-events";
import { type ShareRules, shareRules } from "@/lib/trace/share/share-rules";
import { mapInTurns } from "@/lib/utils/event-loop";
import { isLoopback, readEnvironment } from "../config";
import { environmentAddress } from "../keys/environment-addresses";
import { type StoredTurn, viewOf, withEvents } from "../runs/conversation";
import { copyOfLastTurn } from "../runs/recovery";

export type SharedTurns = {
  turns: StoredTurn[];
  rules: ShareRules;
  learn: ConversationMask["learn"];
  /** Without request bodies or large results, for a page. */
  views: () => Promise<RunView[]>;
  /** With whole results and requests, for a file or a fork. A run that has not ended says so in the copy. */
  copy: () => Promise<PackedConversation>;
  /** One event in full. */
  event: (runId: string, seq: number) => Promise<RunEvent | undefined>;
};

/** The ways in which an error message may spell out a custom endpoint. */
export function addressesOf(given: ModelSettings): string[] {
  const baseUrl = given.baseUrl || environmentAddress(given.provider, readEnvironment());
  const model = { ...given, baseUrl };
  const origin = originOf(model);
  if (!model.baseUrl || !origin) return [model.baseUrl ?? ""];
  const { host, hostname } = new URL(origin);
  return [
    model.baseUrl,
    endpointOf(model) ?? "",
    origin,
    host,
    isLoopback(hostname) ? "" : hostname,
  ];
}

/** These turns as others may see them, by link or in a file. */
export function sharedTurns(
  runStore: RunStore,
  turns: StoredTurn[],
  contents: ShareContents,
  secrets: string[],
): SharedTurns {
  const setups = turns.map(({ setup }) => setup);
  const addresses = new Set([...new Set(setups)].flatMap(({ model }) => addressesOf(model)));
  const { mask, learn } = conversationMask([...secrets, ...addresses]);
  const rules = shareRules(contents, mask, setups);

  async function read(detail: "preview" | "results"): Promise<Run[]> {
    const runs = await withEvents(runStore, turns, detail);
    await mapInTurns(runs, ({ events }) => learn(events));
    return mapInTurns(runs, (run) => shareRun(run, rules));
  }

  return {
    turns,
    rules,
    learn,
    views: async () => (await read("preview")).map(viewOf),

    async copy() {
      const requests = runStore.requests(turns[0]?.projectId ?? "", (field) =>
        showsRequestField(field, rules) ? undefined : LEFT_OUT,
      );
      const runs: PackedRun[] = await mapInTurns(await read("results"), async (run) => ({
        ...run,
        requests: await requests.read(run.id, { to: lastSeq(run.events) }),
      }));
      const parts = await mapInTurns(requests.parts, (part) => maskValue(part, rules.mask));
      // Only the last turn is closed: an earlier one may stop before its end because a fork starts there.
      const last = runs.pop();
      if (last) runs.push(copyOfLastTurn(last, Date.now() - last.startedAt));
      return { runs, parts, lists: requests.lists };
    },

    async event(runId, seq) {
      const turn = turns.find(({ id }) => id === runId);
      if (!turn || seq > (turn.to ?? seq)) return undefined;
      const [event] = await runStore.events(turn, { from: seq, to: seq });
      if (!event) return undefined;
      const before = await runStore.eventPreviews(runId, { to: seq - 1 });
      learn([...before, event]);
      return shareRun({ ...turn, events: [...before, event] }, rules).events.at(-1);
    },
  };
}
