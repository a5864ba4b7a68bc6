import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { Run } from "@/lib/domain/run";
import type { MockHandler } from "@/lib/domain/tool";
import { canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { summarize } from "./summary";

type Entry = { arguments: JsonObject; result: Json; isError?: boolean };

/** Gathers what each tool answered, to make mocks of. Tools go by the names that the model used. */
type Recorder = {
  add: (run: Pick<Run, "events" | "setup">) => void;
  mockOf: (name: string) => MockHandler | undefined;
  /** Whether results were left out for want of room. */
  isFull: () => boolean;
};

export function createRecorder(room: number = LIMITS.recordedBytes): Recorder {
  const recorded = new Map<string, Map<string, Entry>>();
  let full = false;

  function keep(name: string, entry: Entry): void {
    const entries = recorded.get(name) ?? new Map<string, Entry>();
    const key = canonicalJson(entry.arguments);
    // The first answer stands, unless it is an error and the same call worked later.
    const earlier = entries.get(key);
    if (earlier && (!earlier.isError || entry.isError)) return;
    const size = stringifyJson(entry).length;
    full ||= size > room;
    if (size > room) return;
    room -= size;
    recorded.set(name, entries.set(key, entry));
  }

  return {
    isFull: () => full,

    add({ events, setup }) {
      const calls = new Map(summarize(events).calls.map((call) => [call.callId, call]));
      for (const event of events) {
        if (event.type === "notice" && event.kind === "not-recorded")
          calls.delete(event.callId ?? "");
        if (event.type !== "call-end" || !["ok", "tool-error"].includes(event.outcome)) continue;
        const call = calls.get(event.callId);
        if (!call || !isObject(call.arguments)) continue;
        const name = setup.tools.find(({ id }) => id === call.toolId)?.name ?? call.name;
        const answer =
          event.outcome === "ok"
            ? { result: event.result }
            : { result: event.error ?? event.result, isError: true };
        keep(name, { arguments: call.arguments, ...answer });
      }
    },

    mockOf(name) {
      const entries = recorded.get(name);
      // The first entry that matches answers, so one with few arguments must not hide one with more.
      const size = (entry: Entry): number => Object.keys(entry.arguments).length;
      return (
        entries && {
          kind: "mock",
          byArguments: [...entries.values()].sort((a, b) => size(b) - size(a)),
        }
      );
    },
  };
}
