import { argumentsOf, createCallTracker, type TrackedCall } from "@/lib/domain/call-tracker";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { Run } from "@/lib/domain/run";
import type { MockHandler } from "@/lib/domain/tool";
import { canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";

type Entry = { arguments: JsonObject; result: Json; isError?: boolean };

/** Gathers what each tool answered, to make mocks of. Tools are listed under the names that the model used. */
type ResultCollector = {
  add: (run: Pick<Run, "events" | "setup">) => void;
  mockOf: (name: string) => MockHandler | undefined;
  /** Whether results were left out because the size limit was reached. */
  isFull: () => boolean;
};

/** The first entry that matches answers, so one with few arguments must not hide one with more. */
export function mostSpecificFirst(entries: Entry[]): Entry[] {
  const size = (entry: Entry): number => Object.keys(entry.arguments).length;
  return entries.toSorted((a, b) => size(b) - size(a));
}

export function createResultCollector(
  room: number = LIMITS.recordedBytes,
  takes: (call: TrackedCall) => boolean = () => true,
): ResultCollector {
  const recorded = new Map<string, Map<string, Entry>>();
  let full = false;

  function keep(name: string, entry: Entry): void {
    const entries = recorded.get(name) ?? new Map<string, Entry>();
    const key = canonicalJson(entry.arguments);
    // The first result is kept, unless it is an error and the same call worked later.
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
      const tracker = createCallTracker();
      for (const event of events) {
        const call = tracker.take(event);
        if (event.type !== "call-end" || !["ok", "tool-error"].includes(event.outcome)) continue;
        if (!call || !takes(call) || call.notices.some(({ kind }) => kind === "not-recorded"))
          continue;
        const input = argumentsOf(call);
        if (!isObject(input)) continue;
        const name =
          setup.tools.find(({ id }) => id === call.start.toolId)?.name ?? call.start.name;
        const answer =
          event.outcome === "ok"
            ? { result: event.result }
            : { result: event.error ?? event.result, isError: true };
        keep(name, { arguments: input, ...answer });
      }
    },

    mockOf(name) {
      const entries = recorded.get(name);
      return entries && { kind: "mock", byArguments: mostSpecificFirst([...entries.values()]) };
    },
  };
}
