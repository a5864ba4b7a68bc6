import type { JsonObject } from "@/lib/domain/json";
import { parametersOf } from "@/lib/schema/parameters";
import { choicesOf } from "@/lib/schema/walk";
import { wordsOf } from "@/lib/similarity/words";
import { code } from "@/lib/utils/phrases";
import { isVerb } from "../canonical-words";
import { conventionOf } from "../conventions";
import { normalizedKey } from "../name-keys";
import { shapesWithItems } from "../parameter-shapes";
import { documentedArguments } from "../parameter-text";
import { eachTool, type LintRule } from "../rule";
import type { LintTool } from "../toolset";

/** A name written as code: `get_user`, `getUser`, or any word in quotes. */
const NAME =
  /(['"`])([A-Za-z_][\w-]*)(?:\(\))?\1|(?<![\w./:@$=-])([a-z][a-z\d]*(?:(?:_[a-zA-Z\d]+)+|[A-Z][a-z]\w*))(?![\w/@=-]|\.\w)/g;
const BEFORE_TOOL = /\b(use|using|call|calling|invoke|run|try|see|prefer|via|by|from) (the )?$/i;
const AFTER_TOOL = /^(\(\))? (tool|function)\b/i;
const BEFORE_PARAMETER = /\b(param(eter)?|argument|pass|specify|supply) (the |an? )?$/i;
const AFTER_PARAMETER = /^ (param(eter)?|argument)\b/i;
const NOUN_FOLLOWS = /^ (?!(to|for|if|when|as|with|and|or|in)\b)\w/;
const EXAMPLE = /\b(e\.g\.|examples?|such as|like)[^.\n]*$/i;
const CONTEXT = 60;

type Mention = { name: string; kind: "tool" | "parameter"; intended?: string };

export const descriptionUnknownName: LintRule = {
  id: "description-unknown-name",
  harm: "misled",
  why: "A model follows the description, and calls a tool or sends a parameter that does not exist.",
  howToFix: "Correct the name in the description, or remove the sentence.",
  check(toolset) {
    const real = new Set(toolset.tools.flatMap(namesOf));
    const toolNames = new Map(
      toolset.tools.flatMap(({ id, name }) =>
        [id, name].map((one) => [normalizedKey({ name: one }), name]),
      ),
    );
    // A tool that we could not load or were not given may be the one that is meant.
    const mayExist = ({ name, kind, intended }: Mention): boolean =>
      kind === "tool" && !intended && (toolset.isIncomplete || toolset.code.definedNames.has(name));
    return eachTool((tool) => {
      const mentions = unknownMentions(tool, real, toolNames).filter((one) => !mayExist(one));
      const intended = new Map(mentions.map((mention) => [mention.name, mention.intended]));
      const text = tool.description.replace(/[\w-]+/g, (word) => intended.get(word) ?? word);
      const edit = { kind: "describe", toolId: tool.id, was: tool.description, text } as const;
      return mentions.map(({ name, kind, intended }) => ({
        severity: "warning",
        subject: name,
        shown: `the ${kind} ${code(name)}${intended ? ` (${code(intended)}?)` : ""}`,
        predicate: ["is mentioned, but does not exist", "are mentioned, but do not exist"],
        fix: intended ? { label: "Correct the name", edits: [edit] } : undefined,
      }));
    })(toolset);
  },
};

/** The names that a description may mention: the tool, its parameters, their choices and its result's fields. */
function namesOf({ name, inputSchema, outputSchema }: LintTool): string[] {
  const inSchema = (root: JsonObject): string[] =>
    parametersOf(root).flatMap(({ path, schema }) => [
      path.at(-1) ?? "",
      ...shapesWithItems(schema, root).flatMap((shape) => choicesOf(shape)?.map(String) ?? []),
    ]);
  return [name, ...inSchema(inputSchema), ...(outputSchema ? inSchema(outputSchema) : [])];
}

function unknownMentions(
  tool: LintTool,
  real: Set<string>,
  toolNames: Map<string, string>,
): Mention[] {
  const own = parametersOf(tool.inputSchema).map(({ path }) => path.at(-1) ?? "");
  const mentions = new Map<string, Mention>();
  const parameter = (name: string): Mention => ({
    name,
    kind: "parameter",
    intended: own.find((one) => normalizedKey({ name: one }) === normalizedKey({ name })),
  });

  for (const match of tool.description.matchAll(NAME)) {
    const name = match[2] ?? match[3] ?? "";
    const before = tool.description.slice(Math.max(0, match.index - CONTEXT), match.index);
    const after = tool.description.substring(match.index + match[0].length).slice(0, CONTEXT);
    if (own.includes(name) || EXAMPLE.test(before)) continue;
    const words = wordsOf(name);
    // In "pass arXiv ids", the word only says what kind of value follows.
    const standsAlone = match[1] !== undefined || name.includes("_") || !NOUN_FOLLOWS.test(after);
    const isCalledParameter =
      AFTER_PARAMETER.test(after) || (BEFORE_PARAMETER.test(before) && standsAlone);
    // In a sentence about another tool, it may be that tool's parameter.
    if (real.has(name) && !(AFTER_PARAMETER.test(after) && !/\btool\b|_/.test(before))) continue;
    const intended = words.length > 1 ? toolNames.get(normalizedKey({ name })) : undefined;
    const actsLikeTool =
      conventionOf(name) === (conventionOf(tool.name) ?? "snake_case") &&
      words.some(isVerb) &&
      BEFORE_TOOL.test(before);
    if (isCalledParameter && (words.length > 1 || !BEFORE_PARAMETER.test(before))) {
      mentions.set(name, parameter(name));
    } else if (intended || actsLikeTool || AFTER_TOOL.test(after)) {
      mentions.set(name, { name, kind: "tool", intended });
    } else if (words.length > 1 && parameter(name).intended) {
      mentions.set(name, parameter(name));
    }
  }
  for (const name of documentedArguments(tool).keys()) {
    if (!own.includes(name)) mentions.set(name, parameter(name));
  }
  return [...mentions.values()];
}
