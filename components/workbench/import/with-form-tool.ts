import { withFile, withNewSource } from "@/components/project/project-changes";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Project } from "@/lib/domain/project";
import { fromText, stringifyJson } from "@/lib/utils/json";

const FILE = "added-tools.json";

export const PARAMETER_TYPES = {
  text: { type: "string" },
  number: { type: "number" },
  integer: { type: "integer" },
  "yes or no": { type: "boolean" },
  choice: { type: "string" },
  date: { type: "string", format: "date" },
  "list of text": { type: "array", items: { type: "string" } },
} satisfies Record<string, JsonObject>;

export type FormParameter = {
  name: string;
  type: keyof typeof PARAMETER_TYPES;
  description: string;
  required: boolean;
  /** For a choice, separated by commas. */
  choices: string;
};
export type FormTool = { name: string; description: string; parameters: FormParameter[] };

function schemaOf({ type, description, choices }: FormParameter): JsonObject {
  const values = new Set(
    choices
      .split(",")
      .map((choice) => choice.trim())
      .filter(Boolean),
  );
  return {
    ...PARAMETER_TYPES[type],
    ...(type === "choice" && { enum: [...values] }),
    ...(description && { description }),
  };
}

/** Tools made with the form are added to one JSON file, as long as that file is a plain list. */
export function withFormTool(
  project: Project,
  { name, description, parameters }: FormTool,
): Project {
  const inputSchema = {
    type: "object",
    properties: Object.fromEntries(parameters.map((each) => [each.name, schemaOf(each)])),
    required: parameters.filter(({ required }) => required).map((each) => each.name),
    additionalProperties: false,
  };
  const textAfter = (tools: Json[]): string =>
    `${stringifyJson([...tools, { name, description, inputSchema }], 2)}\n`;

  for (const source of project.sources) {
    const tools = fromText(source.files.find(({ path }) => path === FILE)?.text ?? "");
    if (Array.isArray(tools)) return withFile(project, source.id, FILE, { text: textAfter(tools) });
  }
  return withNewSource(project, [{ path: FILE, text: textAfter([]) }]);
}
