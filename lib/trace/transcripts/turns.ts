import type { CallPiece, ResultPiece, StepFacts, TranscriptPiece } from "./transcript";

export type PairedCall = CallPiece & { result?: ResultPiece };

export type TranscriptStep = StepFacts & {
  parts: ({ type: "text" | "reasoning"; text: string } | PairedCall)[];
};

export type TranscriptTurn = {
  question?: string;
  /** Also holds, in position, each result that matches no call. */
  steps: (TranscriptStep | ResultPiece)[];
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

  function currentTurn(): TranscriptTurn {
    if (turns.length === 0) turns.push({ steps: [] });
    return turns[turns.length - 1] as TranscriptTurn;
  }

  function currentStep(): TranscriptStep {
    if (step) return step;
    step = { parts: [] };
    answered = false;
    currentTurn().steps.push(step);
    return step;
  }

  for (const piece of pieces) {
    switch (piece.type) {
      case "user": {
        const turn = turns.at(-1);
        if (turn?.steps.length === 0) turn.question += `\n\n${piece.text}`;
        else turns.push({ question: piece.text, steps: [] });
        step = undefined;
        break;
      }
      case "message-start":
        newMessage = true;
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
        newMessage = false;
        open
          .set(caller, open.get(caller) ?? [])
          .get(caller)
          ?.push(call);
        break;
      }
      case "result": {
        const call = takeCall(open, piece);
        if (call) call.result = piece;
        else currentTurn().steps.push(piece);
        answered = true;
        if (!piece.inline) step = undefined;
      }
    }
  }
  return turns;
}
