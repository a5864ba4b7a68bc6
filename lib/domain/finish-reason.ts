import type { Finish } from "./model";

const FINISH_REASONS: [Finish, RegExp][] = [
  ["stop", /^(stop|stop_sequence|end_turn|pause_turn)$/i],
  ["tool-calls", /^(tool_calls|function_call|tool_use)$/i],
  ["length", /^(length|max_(output_)?tokens|model_context_window_exceeded|continuation)$/i],
  [
    "content-filter",
    /^(content.filter(ed)?|guardrail_intervened|refusal|(image_)?safety|recitation|blocklist|prohibited_content|spii)$/i,
  ],
];

/** Translates any provider's finish reason. */
export function toFinish(reason: string): Finish {
  return FINISH_REASONS.find(([, pattern]) => pattern.test(reason))?.[0] ?? "other";
}
