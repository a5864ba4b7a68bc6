import type { RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { CallResult } from "@/lib/domain/message";
import { canonicalJson, parseJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { historyOf } from "../history";
import { textOf } from "../summary";

/** The first thing that differs between two answers to a question, as each side has it. */
export type Divergence = {
  /** Counted from the question, through any steps that a fork reused. */
  step: number;
  over: "message" | "tools" | "arguments" | "results" | "answer";
  sides: [string, string];
};

type Aspects = Record<Divergence["over"], string> & {
  /** The hashes of long results, because a viewer has only their first characters. */
  hashes: string;
};

const ORDER = ["message", "tools", "arguments", "results", "answer"] as const;

function canonical(value: Json): string {
  if (typeof value !== "string") return canonicalJson(value);
  const parsed = parseJson(value);
  return parsed === undefined ? value : canonicalJson(parsed);
}

/** Calls of one step run together, so their order is ignored. */
function stepsOf(events: RunEvent[]): Aspects[] {
  const steps: Aspects[] = [];
  const longResults = new Map(
    events.flatMap((event) =>
      event.type === "call-end" && event.fullLength ? [[event.callId, event] as const] : [],
    ),
  );
  for (const event of events) if (event.type === "result-edit") longResults.delete(event.callId);

  function describe({ callId, name, isError, content }: CallResult): string {
    const length = longResults.get(callId)?.fullLength;
    const size = length ? ` (${plural(length, "character")})` : "";
    return `${name}${isError ? " failed" : ""}${size} → ${canonical(content)}`;
  }

  let message = "";
  for (const each of historyOf(events)) {
    const last = steps.at(-1);
    if (each.role === "user") message = [message, each.text].filter(Boolean).join("\n");
    else if (each.role === "tool" && last) {
      last.results = each.results.map(describe).sort().join("\n");
      last.hashes = each.results
        .flatMap(({ callId }) => longResults.get(callId)?.fullHash ?? [])
        .sort()
        .join();
    } else if (each.role === "assistant") {
      const calls = each.parts.filter((part) => part.type === "call");
      steps.push({
        message,
        tools: calls
          .map(({ name }) => name)
          .sort()
          .join(", "),
        arguments: calls
          .map((call) => `${call.name} ${canonical(call.restored ?? (call.arguments || "{}"))}`)
          .sort()
          .join("\n"),
        results: "",
        hashes: "",
        answer: calls.length > 0 ? "" : textOf(each.parts, "text"),
      });
      message = "";
    }
  }
  return steps;
}

/** Returns `undefined` if the runs do not diverge. An empty side made no call, or has no such step. */
export function divergenceOf(a: RunEvent[], b: RunEvent[]): Divergence | undefined {
  const [left, right] = [stepsOf(a), stepsOf(b)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [one, other] = [left[index], right[index]];
    const over = ORDER.find(
      (aspect) =>
        (one?.[aspect] ?? "") !== (other?.[aspect] ?? "") &&
        (aspect !== "message" || (one && other)),
    );
    if (over) return { step: index + 1, over, sides: [one?.[over] ?? "", other?.[over] ?? ""] };
    // Runs that an earlier release stored have no hashes.
    if (one?.hashes && other?.hashes && one.hashes !== other.hashes) {
      const side = `A long result differs after the part that is shown: ${one.results}`;
      return { step: index + 1, over: "results", sides: [side, side] };
    }
  }
  return undefined;
}
