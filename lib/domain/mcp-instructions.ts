import type { RunSetup } from "./run";
import type { Source } from "./source";

/** What the project's MCP servers ask a host to tell its model, as a section of a system prompt. */
export function instructionsOf(sources: Source[]): string | undefined {
  const sections = sources.flatMap(({ server }) =>
    server?.instructions ? `## ${server.name}\n\n${server.instructions}` : [],
  );
  if (sections.length === 0) return undefined;
  return ["# Instructions from MCP servers", ...sections].join("\n\n");
}

/** The system prompt that the model is sent. */
export function wholeSystemOf({
  system,
  instructions,
}: Pick<RunSetup, "system" | "instructions">): string {
  return instructions ? `${system}\n\n${instructions}`.trimStart() : system;
}
