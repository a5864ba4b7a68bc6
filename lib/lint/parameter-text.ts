import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { memoized } from "@/lib/utils/collections";
import { shapesWithItems } from "./parameter-shapes";

/** A parameter, with what several rules need to know of it. */
export type LintParameter = Parameter & {
  name: string;
  /** Its path, as a finding's subject. */
  subject: string;
  /** Its description, or else its entry in the tool's docstring. */
  text: string;
  shapes: JsonObject[];
  /** It takes any string: there is no enum, pattern or format. */
  isFreeText: boolean;
};

const HEADING = /^([ \t]*)[#* ]*(?:Args|Arguments|Parameters|Params)\b[:* ]*$/i;
const OTHER_HEADING = /^[ \t]*(?:#+ .*|\**[A-Z][\w ]*:?\**:?|(?:Returns?|Raises|Yields):.*)$/;
/** `id: …`, `- id (str): …`, ``* `id` - …`` */
const ENTRY = /^([ \t]*(?:[-*] +)?)[`*]*([a-z_]\w*)[`*]*(?: ?(\([^)]*\)))?(?: ?:| -) ?(.*)$/;
const TAG = /^[ \t*]*(?::param(?: \w+)? (\w+):|@param(?: \{.*?\})? \[?(\w+)\]?)(.*)$/;
/** The cues come early, and a bound keeps the searches linear. */
const READ_LENGTH = 600;

/** The arguments that a description lists, as a docstring does, with what it says of each. */
export const documentedArguments = memoized(({ description }: ToolSpec): Map<string, string> => {
  const entries = new Map<string, string>();
  /** `indent` is that of the block's first entry. Deeper lines go on from the last one. */
  let block: { indent?: string; last?: string } | undefined;
  for (const whole of description.split("\n")) {
    const line = whole.slice(0, READ_LENGTH).trimEnd();
    const tag = TAG.exec(line);
    if (tag) entries.set(tag[1] ?? tag[2] ?? "", tag[3]?.trim() ?? "");
    if (HEADING.test(line)) block = {};
    else if (OTHER_HEADING.test(line) || (!line && block?.last)) block = undefined;
    else if (block) {
      const [, indent, name, type = "", text] = ENTRY.exec(line) ?? [];
      block.indent ??= indent;
      if (name && indent === block.indent) {
        entries.set(name, `${type} ${text}`.trim());
        block.last = name;
      } else if (block.last) entries.set(block.last, `${entries.get(block.last)} ${line.trim()}`);
    }
  }
  return entries;
});

export const lintParametersOf = memoized((tool: ToolSpec): LintParameter[] =>
  parametersOf(tool.inputSchema).map((parameter) => {
    const { path, description, schema } = parameter;
    const name = path.at(-1) ?? "";
    const documented = path.length === 1 ? documentedArguments(tool).get(name) : undefined;
    const shapes = shapesWithItems(schema, tool.inputSchema);
    const isFreeText =
      shapes.some((shape) => typesOf(shape).includes("string")) &&
      !shapes.some((shape) => choicesOf(shape) || shape.pattern || shape.format);
    const text = (description.trim() || documented || "").slice(0, READ_LENGTH);
    return { ...parameter, name, subject: path.join("."), text, shapes, isFreeText };
  }),
);
