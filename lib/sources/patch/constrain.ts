import type * as t from "@babel/types";
import type { EditOf } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import type { DefinitionSite } from "@/lib/sandbox/program/find-sites";
import { TOOL_KEYS } from "@/lib/sandbox/program/program";
import { isCall, keyOf, memberOf, unwrap } from "@/lib/sandbox/program/syntax";
import { constrainParameter } from "@/lib/schema/constrain-parameter";
import { groupBy } from "@/lib/utils/collections";
import { type Write, writesBetween } from "../json-writes";
import type { Code, PatchAttempt, Splice } from "./code";
import { constrainZod } from "./constrain-zod";
import { definitionsOf } from "./find-parameter";
import { addMember, indentOf, keyLike, remove, replaceValue, valueLiteral } from "./writing";

/** Sets or removes one member of an object literal. */
export function writeMember(
  code: Code,
  object: t.ObjectExpression,
  key: string,
  { value }: Write,
): Splice[] {
  const member = memberOf(object, [key]);
  if (value === undefined) return member ? [remove(code, member)] : [];
  const last = object.properties.at(-1);
  const text = valueLiteral(code.fileOf(object), value, indentOf(code, member ?? last ?? object));
  if (member?.type === "ObjectProperty") return [replaceValue(code, member.value, text)];
  return [addMember(code, object, `${keyLike(code, object, key)}: ${text}`, last)];
}

/** With `copies`, a constant that other parameters may share is spread into a new object. */
function writeLiteral(code: Code, given: t.Node, writes: Write[], copies: boolean): Splice[] {
  const node = unwrap(given);
  if (node.type !== "ObjectExpression" && node.type !== "ArrayExpression") {
    if (copies && writes.every(({ steps, value }) => steps.length === 1 && value !== undefined)) {
      const file = code.fileOf(node);
      const members = writes.map(
        ({ steps, value = null }) => `${steps[0]}: ${valueLiteral(file, value)}`,
      );
      return [replaceValue(code, node, `{ ...${code.sourceOf(node)}, ${members.join(", ")} }`)];
    }
    // A call is a wrapper such as the AI SDK's `jsonSchema`.
    const inner = isCall(node) ? node.arguments[0] : code.follow(node);
    return inner ? writeLiteral(code, inner, writes, copies) : [];
  }
  return [...groupBy(writes, ({ steps }) => steps[0] ?? "")].flatMap(([key, own]) => {
    const [first] = own;
    if (first?.steps.length === 1 && node.type === "ObjectExpression") {
      return writeMember(code, node, key, first);
    }
    const member =
      node.type === "ObjectExpression" ? memberOf(node, [key]) : node.elements[Number(key)];
    const child = member?.type === "ObjectProperty" ? member.value : member;
    const below = own.map(({ steps, value }) => ({ steps: steps.slice(1), value }));
    return child ? writeLiteral(code, child, below, copies) : [];
  });
}

export function* constrainInCode(
  code: Code,
  site: DefinitionSite,
  tool: ToolSpec,
  edit: EditOf<"constrain-parameter">,
): Generator<PatchAttempt> {
  if (tool.zod) {
    yield* constrainZod(code, definitionsOf(code, site, edit.path).at(-1) ?? [], edit, tool.zod);
  } else if (site.schema) {
    const writes = writesBetween(tool.inputSchema, constrainParameter(tool.inputSchema, edit));
    for (const copies of [false, true]) yield writeLiteral(code, site.schema, writes, copies);
  }
}

/** The AI SDK and Mastra wrap each example as `{ input }`, and Anthropic does not. */
export function* writeExamples(
  code: Code,
  { config, callee = "" }: DefinitionSite,
  { examples }: EditOf<"examples">,
): Generator<PatchAttempt> {
  const schemaKey = keyOf(config && memberOf(config, TOOL_KEYS.schema));
  const key =
    keyOf(config && memberOf(config, ["inputExamples", "input_examples"])) ??
    (schemaKey === "input_schema"
      ? "input_examples"
      : schemaKey === "inputSchema" &&
        /^(tool|dynamicTool|createTool)$/.test(callee) &&
        "inputExamples");
  if (!config || !key) {
    yield "This kind of definition has no field for input examples. Put them in the description.";
    return;
  }
  const value = key === "inputExamples" ? examples.map((input) => ({ input })) : examples;
  if (examples.length === 0 || memberOf(config, [key])) {
    yield writeMember(code, config, key, {
      steps: [],
      value: examples.length > 0 ? value : undefined,
    });
    return;
  }
  const schema = memberOf(config, TOOL_KEYS.schema);
  const text = valueLiteral(code.fileOf(config), value, indentOf(code, schema ?? config));
  yield [addMember(code, config, `${keyLike(code, config, key)}: ${text}`, schema)];
}
