import type { Case } from "@/lib/domain/case";
import { withPastCallsRenamed } from "@/lib/domain/case-tools";
import type { EventDraft } from "@/lib/domain/event";
import type { Message } from "@/lib/domain/message";
import type { ToolSpec } from "@/lib/domain/tool";

/** The whole conversation that the model continues, and the events that open the trial's run with it. */
type TrialOpening = { messages: Message[]; events: EventDraft[] };

const eventsOf = (messages: Message[]): EventDraft[] =>
  messages.length > 0 ? [{ type: "history", messages }] : [];

/** Earlier calls get the names that this arm gives their tools, so that they mislead no model. */
export function trialOpening(test: Case, tools: ToolSpec[]): TrialOpening {
  const renamed = withPastCallsRenamed(
    test,
    (id) => tools.find((tool) => tool.id === id)?.name ?? id,
  );
  const { history = [], prompt: text, afterPrompt = [] } = renamed;
  return {
    messages: [...history, { role: "user", text }, ...afterPrompt],
    events: [
      ...eventsOf(history),
      { type: "user-message", text, by: "user" },
      ...eventsOf(afterPrompt),
    ],
  };
}
