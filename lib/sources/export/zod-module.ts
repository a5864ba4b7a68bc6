import type { Export } from "@/lib/domain/export";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolDefinition, ToolOptions, ToolSpec } from "@/lib/domain/tool";
import { InputError } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { code, listed, named } from "@/lib/utils/phrases";
import { otherFieldNotes } from "./agent-options";
import { aiSdkOptions } from "./ai-sdk-options";
import { block, key, quote, typescriptValue } from "./literals";
import { zodCode } from "./zod-code";

/** The tools as an AI SDK module, which compiles back to the same specs. */
export function zodModule(tools: ToolSpec[]): Export {
  const names = new Set<string>();
  const entries = tools.map((tool) => {
    if (names.has(tool.name)) {
      throw new InputError(`Two tools are named \`${tool.name}\`. Rename one, or turn one off.`);
    }
    names.add(tool.name);
    return `${key(tool.name)}: tool(${block("{", fieldsOf(tool), "}")})`;
  });
  const text = `import { tool } from "ai";
import { z } from "zod";

export const tools = ${block("{", entries, "}")};
`;
  const notes = [...uncheckedNotes(tools), ...otherFieldNotes(tools)];
  if (tools.some((tool) => tool.implementation === "code" || tool.mockReason)) {
    notes.push("Handlers are not included. To keep yours, apply the edits to your source instead.");
  }
  return { files: [{ path: "tools.ts", text }], commands: [], notes };
}

function fieldsOf(tool: ToolSpec): string[] {
  const { description, inputSchema, outputSchema, settings } = tool;
  const { needsApproval, ...others } = settings ?? {};
  const own: JsonObject = parseJsonOrThrow(stringifyJson(others));
  // The name is the tool's key in the exported object.
  const definition: Record<
    Exclude<keyof ToolDefinition, "name" | keyof ToolOptions>,
    string | undefined
  > = {
    description: quote(description),
    inputSchema: zodCode(inputSchema).code,
    outputSchema: outputSchema && zodCode(outputSchema, "output").code,
  };
  return [
    ...Object.entries(definition).map(([key, value]) => value && `${key}: ${value}`),
    ...Object.entries(aiSdkOptions(tool)).map(
      ([key, value]) => `${key}: ${typescriptValue(value)}`,
    ),
    needsApproval && "needsApproval: true",
    // Spread, because the AI SDK's types do not know the property.
    Object.keys(own).length > 0 && `...{ whetstone: ${typescriptValue(own)} }`,
  ].filter((field) => typeof field === "string");
}

/** Notes on what the original schemas validate and the generated ones do not. */
export function uncheckedNotes(tools: ToolSpec[]): string[] {
  const partly = tools.filter((tool) => zodCode(tool.inputSchema).unchecked.length > 0);
  const keywords = new Set(partly.flatMap((tool) => zodCode(tool.inputSchema).unchecked));
  const shownOnly = `Zod shows the model ${listed([...keywords].map(code))} in ${named(partly)}, but does not enforce it.`;
  return [...(partly.length > 0 ? [shownOnly] : []), ...refinementNotes(tools)];
}

export function refinementNotes(tools: ToolSpec[]): string[] {
  const refined = tools.filter(({ refinements }) => refinements?.length);
  return refined.length > 0
    ? [`The \`.refine()\` checks of ${named(refined)} are not included.`]
    : [];
}
