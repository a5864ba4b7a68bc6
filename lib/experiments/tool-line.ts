import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";

const MOST_PARAMETERS = 12;
const LONGEST_DESCRIPTION = 1_200;

export function cut(text: string, most: number): string {
  return text.slice(0, most).replace(/\s+/g, " ");
}

/** Describes a tool in one line, for the prompts that draft cases and rewrite descriptions. */
export function toolLine({ name, description, inputSchema }: ToolSpec): string {
  const parameters = parametersOf(inputSchema)
    .filter(({ path }) => path.length === 1)
    .slice(0, MOST_PARAMETERS)
    .map(({ path, type, required, description }) => {
      const about = description && ` /* ${cut(description, 80)} */`;
      return `${path[0]}${required ? "" : "?"}: ${cut(type, 80)}${about}`;
    });
  return `${name}(${parameters.join(", ")}): ${cut(description, LONGEST_DESCRIPTION) || "(no description)"}`;
}
