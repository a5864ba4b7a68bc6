import type { AssistantPart } from "@/lib/domain/message";
import type { ToolChoice } from "@/lib/domain/model";
import type { CallFailure } from "../ending";
import type { TurnState } from "../turn";

/** A forced choice applies to the first step only. Otherwise the model could never give its answer. */
export function toolChoiceFor(turn: TurnState, step: number): ToolChoice {
  const choice = turn.setup.model.toolChoice ?? "auto";
  if (choice === "none") return choice;
  if (step > 1 || turn.offered.length === 0) return "auto";
  if (typeof choice === "object" && !turn.offered.some(({ id }) => id === choice.toolId)) {
    throw new Error(
      `The tool choice names ${choice.toolId}, which is not among the tools offered.`,
    );
  }
  return choice;
}

/** Describes how a reply ignored the tool choice, if it did. */
export function ignoredChoice(
  turn: TurnState,
  choice: ToolChoice,
  parts: AssistantPart[],
): string | undefined {
  if (choice === "auto") return undefined;
  const called = parts.flatMap((part) => (part.type === "call" ? part.name : []));
  const report = (asked: string): string =>
    `The request ${asked}, but the model called ${called.join(", ") || "nothing"}. This provider may ignore tool choice.`;

  if (choice === "none") return called.length > 0 ? report("allowed no calls") : undefined;
  if (choice === "required") return called.length === 0 ? report("required a call") : undefined;
  const name = turn.offered.find(({ id }) => id === choice.toolId)?.name ?? choice.toolId;
  return called.includes(name) ? undefined : report(`required a call to ${name}`);
}

export function refusedByChoice(turn: TurnState): CallFailure | undefined {
  if (turn.setup.model.toolChoice !== "none") return undefined;
  return { outcome: "denied", message: "Tools are turned off. Answer without calling one." };
}
