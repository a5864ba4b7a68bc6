import type { Case } from "@/lib/domain/case";
import type { Run } from "@/lib/domain/run";
import { historyOf } from "@/lib/trace/history";
import { InputError } from "@/lib/utils/errors";
import { canonicalJson, isObject } from "@/lib/utils/json";
import { writtenCalls } from "../grading/graded-calls";

/**
 * A case that expects what the last turn of a conversation did, for the user to correct.
 * Arguments that did not fit their schema are left open.
 */
export function caseFromRun(turns: Run[], id: string): Case {
  const events = turns.flatMap((turn) => turn.events);
  const at = events.findLastIndex((event) => event.type === "user-message" && event.by === "user");
  const asked = events[at];
  if (asked?.type !== "user-message")
    throw new InputError("This run has no question to make a case of.");

  const calls = writtenCalls(events.slice(at), turns.at(-1)?.setup.tools ?? []);
  const good = calls.flatMap(({ tool, input, flaw }) =>
    tool && !flaw && isObject(input) ? { tool: tool.id, arguments: input } : [],
  );
  const neverRight = calls.flatMap(({ tool }) =>
    tool && !tool.merged && !good.some((each) => each.tool === tool.id) ? { tool: tool.id } : [],
  );
  const distinct = new Map([...good, ...neverRight].map((call) => [canonicalJson(call), call]));
  // Provider-specific signatures are removed, because another model would refuse them.
  const history = historyOf(events.slice(0, at)).map((message) =>
    message.role === "assistant"
      ? { ...message, parts: message.parts.map(({ providerState: _, ...part }) => part) }
      : message,
  );
  return {
    id,
    prompt: asked.text,
    ...(history.length > 0 && { history }),
    expect: [...distinct.values()],
    labelledBy: "model",
  };
}
