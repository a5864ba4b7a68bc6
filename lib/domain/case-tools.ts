import type { Case, CaseTurn, ExpectedCall } from "./case";
import type { Message } from "./message";

type Rename = (name: string) => string;

function renamedIn(message: Message, rename: Rename): Message {
  if (message.role === "user") return message;
  if (message.role === "tool") {
    const results = message.results.map((result) => ({ ...result, name: rename(result.name) }));
    return { ...message, results };
  }
  const parts = message.parts.map((part) => {
    if (part.type !== "call" || rename(part.name) === part.name) return part;
    const { wireName: _, ...call } = part;
    return { ...call, name: rename(part.name) };
  });
  return { ...message, parts };
}

/** Renames the tools in the calls and results of a case's conversation. */
export function withPastCallsRenamed(test: Case, rename: Rename): Case {
  const { history, afterPrompt } = test;
  return {
    ...test,
    ...(history && { history: history.map((message) => renamedIn(message, rename)) }),
    ...(afterPrompt && { afterPrompt: afterPrompt.map((message) => renamedIn(message, rename)) }),
  };
}

/** The ids of the tools that must exist for a case to run. Its past calls may name others. */
export function toolIdsIn(test: Case): string[] {
  return turnsOf(test).flatMap(({ expect, allowed = [], forbidden = [], results = {} }) => [
    ...expect.map(({ tool }) => tool),
    ...allowed,
    ...forbidden,
    ...Object.keys(results),
  ]);
}

export function turnsOf(test: Case): CaseTurn[] {
  return [test, ...(test.followUps ?? [])];
}

/** The calls that all of a case's turns expect. */
export function expectedCallsIn(test: Case): ExpectedCall[] {
  return test.followUps ? turnsOf(test).flatMap(({ expect }) => expect) : test.expect;
}

export function hasRubric(test: Case): boolean {
  return turnsOf(test).some(({ rubric }) => rubric);
}
