import { createOrderCheck } from "./result-order";
import type { CallPiece, ResultPiece, StepFacts, TranscriptPiece, UnreadPiece } from "./transcript";

export type PairedCall = CallPiece & {
  result?: ResultPiece;
  /** What stands between the call and its result, if providers refuse that: "A user message". */
  separatedBy?: string;
};

export type TranscriptStep = StepFacts & {
  parts: ({ type: "text" | "reasoning"; text: string } | PairedCall)[];
  /** Text that went to the model together with the results of this step's calls. */
  besideResults?: string[];
};

export type TranscriptTurn = {
  question?: string;
  /** Also holds, in position, each result that matches no call. */
  steps: (TranscriptStep | ResultPiece)[];
  unread: UnreadPiece[];
};

/** Ids may be missing or used again, so the latest step that has an open call for it gets a result. */
function takeCall(
  open: Map<TranscriptStep, PairedCall[]>,
  result: ResultPiece,
): PairedCall | undefined {
  const fits = ({ id, name }: PairedCall): boolean =>
    id && result.id ? id === result.id : !result.name || name === result.name;
  for (const [step, calls] of [...open].reverse()) {
    const place = calls.findIndex(fits);
    if (place < 0) continue;
    if (calls.length === 1) open.delete(step);
    return calls.splice(place, 1)[0];
  }
  return undefined;
}

/** Groups a conversation into turns and steps, and gives each call its result. */
export function turnsOf(pieces: TranscriptPiece[]): TranscriptTurn[] {
  const turns: TranscriptTurn[] = [];
  const open = new Map<TranscriptStep, PairedCall[]>();
  /** The reply that is still being read. */
  let step: TranscriptStep | undefined;
  let answered = false;
  let newMessage = false;
  const order = createOrderCheck();

  function currentTurn(): TranscriptTurn {
    if (turns.length === 0) turns.push({ steps: [], unread: [] });
    return turns[turns.length - 1] as TranscriptTurn;
  }

  function currentStep(): TranscriptStep {
    if (step) return step;
    step = { parts: [] };
    order.noteMessage("Another reply of the model");
    answered = false;
    currentTurn().steps.push(step);
    return step;
  }

  for (const piece of pieces) {
    switch (piece.type) {
      case "user": {
        const turn = currentTurn();
        const last = turn.steps.findLast((each) => "parts" in each);
        if (piece.besideResult && last?.parts.some(({ type }) => type === "call")) {
          last.besideResults ??= [];
          last.besideResults.push(piece.text);
        } else if (turn.steps.length > 0)
          turns.push({ question: piece.text, steps: [], unread: [] });
        else turn.question = turn.question ? `${turn.question}\n\n${piece.text}` : piece.text;
        order.noteMessage(piece.besideResult ? "Text" : "A user message");
        step = undefined;
        break;
      }
      case "system":
        order.noteMessage("A system message");
        break;
      case "unread":
        currentTurn().unread.push(piece);
        break;
      case "message-start":
        newMessage = true;
        order.noteMoreOfReply();
        break;
      case "step-start":
        step = undefined;
        break;
      case "step-facts": {
        const { type: _, ...facts } = piece;
        Object.assign(currentStep(), facts);
        break;
      }
      case "text":
      case "reasoning": {
        // A reply may be logged as several messages, but words after its calls start the next one.
        if (answered || (newMessage && step?.parts.at(-1)?.type === "call")) step = undefined;
        if (piece.text) currentStep().parts.push({ type: piece.type, text: piece.text });
        break;
      }
      case "call": {
        const call = { ...piece };
        const caller = currentStep();
        caller.parts.push(call);
        order.noteCall(call);
        newMessage = false;
        open
          .set(caller, open.get(caller) ?? [])
          .get(caller)
          ?.push(call);
        break;
      }
      case "result": {
        const call = takeCall(open, piece);
        if (call) Object.assign(call, { result: piece, separatedBy: order.between(call, piece) });
        else currentTurn().steps.push(piece);
        answered = true;
        if (!piece.inline) step = undefined;
      }
    }
  }
  return turns;
}
