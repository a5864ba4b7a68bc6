import type { CallPiece, ResultPiece } from "./transcript";

type OrderCheck = {
  noteCall: (call: CallPiece) => void;
  /** A message that no API allows between a call and its result. */
  noteMessage: (description: string) => void;
  /** A further message of the model, which most APIs join to the one before it. */
  noteMoreOfReply: () => void;
  /** Describes what came between the two, if the result's API refuses that. */
  between: (call: CallPiece, result: ResultPiece) => string | undefined;
};

/** Follows a conversation in order, to tell whether each result stands where providers want it. */
export function createOrderCheck(): OrderCheck {
  const messages: string[] = [];
  let replyMessages = 0;
  const positions = new Map<CallPiece, { messages: number; replyMessages: number }>();
  return {
    noteCall: (call) => positions.set(call, { messages: messages.length, replyMessages }),
    noteMessage: (description) => messages.push(description),
    noteMoreOfReply: () => replyMessages++,
    between(call, { placement, inline }) {
      const position = positions.get(call);
      if (!position || inline || placement === "anywhere") return undefined;
      const isSplit = placement === "after-its-message" && position.replyMessages < replyMessages;
      return messages[position.messages] ?? (isSplit ? "Another message of the model" : undefined);
    },
  };
}
