import type { Case } from "./case";

/** An agent's command is given only a question, so it cannot run a case that brings more. */
export function fitsAgent({
  history = [],
  afterPrompt = [],
  followUps = [],
  system,
  tools,
  results,
}: Case): boolean {
  return (
    history.length + afterPrompt.length + followUps.length === 0 && !system && !tools && !results
  );
}
