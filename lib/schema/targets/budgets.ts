import type { JsonObject } from "@/lib/domain/json";
import { asText, isObject } from "@/lib/utils/json";
import { choicesOf, nodesOf, propertiesOf, requiredOf } from "../walk";

type SizeLimit = [what: string, count: number, most: number];

function exceeded(limits: SizeLimit[]): string[] {
  const text = (count: number): string => count.toLocaleString("en");
  return limits
    .filter(([, count, most]) => count > most)
    .map(([what, count, most]) => `${text(count)} ${what} (at most ${text(most)})`);
}

/** The size limits of OpenAI's strict mode that one converted schema exceeds. */
export function openaiStrictViolations(schema: JsonObject): string[] {
  const nodes = nodesOf(schema);
  const definitions = Object.keys(isObject(schema.$defs) ? schema.$defs : {});
  const properties = nodes.flatMap(({ node }) => Object.keys(propertiesOf(node)));
  const choices = nodes.map(({ node }) => choicesOf(node)?.map(asText) ?? []);
  const levels = nodes
    .filter(({ node }) => node.properties)
    .map(({ steps }) => 1 + steps.filter((step) => step === "properties").length);
  const words = [...definitions, ...properties, ...choices.flat()];
  const longEnums = choices.filter((list) => list.length > 250).map((list) => list.join("").length);
  return exceeded([
    ["properties", properties.length, 5_000],
    ["levels", Math.max(0, ...levels), 10],
    ["enum values", choices.flat().length, 1_000],
    ["characters of names and values", words.join("").length, 120_000],
    ["characters in one long enum", Math.max(0, ...longEnums), 15_000],
  ]);
}

/** Anthropic's budget is for all the strict tools of a request. Gives every total if one is over. */
export function anthropicStrictViolation(schemas: JsonObject[]): string | undefined {
  let optional = 0;
  let unions = 0;
  for (const { node } of schemas.flatMap(nodesOf)) {
    for (const [name, field] of Object.entries(propertiesOf(node))) {
      if (!requiredOf(node).includes(name)) optional += 1;
      if (isObject(field) && (field.anyOf || Array.isArray(field.type))) unions += 1;
    }
  }
  if (schemas.length <= 20 && optional <= 24 && unions <= 16) return undefined;
  return `${schemas.length} of 20 strict tools, ${optional} of 24 optional parameters and ${unions} of 16 parameters with unions`;
}
