import type { Case } from "./case";

/** An agent's command is given only a question, so it cannot run a case that brings more. */
export function fitsAgent(test: Case): boolean {
  const {
    history = [],
    afterPrompt = [],
    followUps = [],
    system,
    tools,
    results,
    firstStep,
  } = test;
  // A case that is kept from a recorded run has its results, which the first reply never meets.
  const needsResults = results && !firstStep;
  return (
    history.length + afterPrompt.length + followUps.length === 0 &&
    !system &&
    !tools &&
    !needsResults
  );
}
