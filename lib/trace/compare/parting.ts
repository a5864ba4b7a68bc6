import type { RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import { canonicalJson, parseJson } from "@/lib/utils/json";
import { historyOf } from "../history";
import { textOf } from "../summary";

/** The first thing that differs between two answers to a question, as each side has it. */
export type Parting = {
  /** Counted from the question, through any steps that a fork reused. */
  step: number;
  over: "message" | "tools" | "arguments" | "results" | "answer";
  sides: [string, string];
};

type Aspects = Record<Parting["over"], string>;

const ORDER = ["message", "tools", "arguments", "results", "answer"] as const;

function canonical(value: Json): string {
  if (typeof value !== "string") return canonicalJson(value);
  const parsed = parseJson(value);
  return parsed === undefined ? value : canonicalJson(parsed);
}

/** Calls of one step run together, so their order is no difference. */
function stepsOf(events: RunEvent[]): Aspects[] {
  const steps: Aspects[] = [];
  let message = "";
  for (const each of historyOf(events)) {
    const last = steps.at(-1);
    if (each.role === "user") message = [message, each.text].filter(Boolean).join("\n");
    else if (each.role === "tool" && last) {
      last.results = each.results
        .map(({ name, content }) => `${name} → ${canonical(content)}`)
        .sort()
        .join("\n");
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
        answer: calls.length > 0 ? "" : textOf(each.parts, "text"),
      });
      message = "";
    }
  }
  return steps;
}

/** Nothing if both went the same way. A side that is empty has no call, or no such step. */
export function partingOf(a: RunEvent[], b: RunEvent[]): Parting | undefined {
  const [left, right] = [stepsOf(a), stepsOf(b)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [one, other] = [left[index], right[index]];
    const over = ORDER.find(
      (aspect) =>
        (one?.[aspect] ?? "") !== (other?.[aspect] ?? "") &&
        (aspect !== "message" || (one && other)),
    );
    if (over) return { step: index + 1, over, sides: [one?.[over] ?? "", other?.[over] ?? ""] };
  }
  return undefined;
}
