import type { Conflict, Edit, EditOf } from "./edit";
import type { RunSetup } from "./run";
import type { McpServer, Source } from "./source";

export function isEditOfServer(edit: Edit, { name }: McpServer): edit is EditOf<"instructions"> {
  return edit.kind === "instructions" && edit.server === name;
}

export function editedInstructions(server: McpServer, edits: Edit[]): string {
  const edit = edits.findLast((one) => isEditOfServer(one, server));
  return edit?.instructions ?? server.instructions ?? "";
}

/** What the project's MCP servers ask a host to tell its model, as a section of a system prompt. */
export function instructionsOf(sources: Source[], edits: Edit[]): string | undefined {
  const sections = sources.flatMap(({ server }) => {
    const text = server && editedInstructions(server, edits).trim();
    return text ? `## ${server.name}\n\n${text}` : [];
  });
  if (sections.length === 0) return undefined;
  return ["# Instructions from MCP servers", ...sections].join("\n\n");
}

/** The edits of instructions whose server is not among these. */
export function instructionConflicts(servers: (string | undefined)[], edits: Edit[]): Conflict[] {
  return edits.flatMap((edit) =>
    edit.kind === "instructions" && !servers.includes(edit.server)
      ? { edit, message: `There is no MCP server \`${edit.server}\`.` }
      : [],
  );
}

/** The system prompt that the model is sent. */
export function wholeSystemOf({
  system,
  instructions,
}: Pick<RunSetup, "system" | "instructions">): string {
  return instructions ? `${system}\n\n${instructions}`.trimStart() : system;
}
