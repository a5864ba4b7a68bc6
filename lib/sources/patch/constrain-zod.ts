// Writes a parameter's constraints into the chain of calls that is its Zod schema.
import type * as t from "@babel/types";
import type { Json } from "@/lib/domain/json";
import { chainOf } from "@/lib/sandbox/program/find-sites";
import { lastNameOf, rangeOf, unwrap } from "@/lib/sandbox/program/syntax";
import {
  type ConstrainEdit,
  touches,
  VALUE_KEYWORDS,
  withImplied,
} from "@/lib/schema/constrain-parameter";
import { regexLiteral } from "../export/literals";
import type { Code, CodeFile, PatchAttempt } from "./code";
import { asReceiver, literal, replaceValue, valueLiteral } from "./writing";

/** `text` runs from the end of the call before, so it holds its own line break and dot. */
type Call = { name: string; text: string; node?: t.CallExpression };
/** `head` is what the calls start from: `z`, or the name of a shared schema. */
type Chain = { head: string; calls: Call[] };
type Style = { code: Code; file: CodeFile; zod: 3 | 4 };

/** Zod 3 has these as methods of a string. Zod 4 has them as types, some of them under `z.iso`. */
const FORMATS: Record<string, Record<3 | 4, string>> = {
  email: { 3: "email()", 4: "email()" },
  uri: { 3: "url()", 4: "url()" },
  uuid: { 3: "uuid()", 4: "uuid()" },
  date: { 3: "date()", 4: "iso.date()" },
  "date-time": { 3: "datetime({ offset: true })", 4: "iso.datetime({ offset: true })" },
  time: { 3: "time()", 4: "iso.time()" },
  duration: { 3: "duration()", 4: "iso.duration()" },
  ipv4: { 3: 'ip({ version: "v4" })', 4: "ipv4()" },
  ipv6: { 3: 'ip({ version: "v6" })', 4: "ipv6()" },
};
const FORMAT_CALL = /^(email|url|uuid|date|datetime|time|duration|ip|ipv4|ipv6)$/;
const NOTES = /^(describe|meta)$/;
const CONVERSIONS = /^(transform|pipe)$/;
/** These follow a type and its own checks. */
const WRAPPERS =
  /^(optional|nullable|nullish|default|prefault|catch|array|readonly|brand|refine|superRefine|transform|pipe|describe|meta)$/;

const call = (source: string): Call => ({
  name: /\w+(?=\()/.exec(source)?.[0] ?? "",
  text: `.${source}`,
});
const textOf = ({ head, calls }: Chain): string => head + calls.map(({ text }) => text).join("");

/** With `inlines`, a shared schema of the same file is written out, so that this parameter has its own. */
function readChain(code: Code, schema: t.Node, inlines: boolean): Chain {
  const nodes = chainOf(schema).filter(({ callee }) => callee.type === "MemberExpression");
  const receiverOf = ({ callee }: t.CallExpression): t.Node =>
    (callee as t.MemberExpression).object;
  let base = nodes[0] ? receiverOf(nodes[0]) : unwrap(schema);
  if (base.type === "MemberExpression" && lastNameOf(base) === "iso") base = base.object;
  const file = code.fileOf(schema);
  const calls = nodes.map((node, at) => ({
    name: lastNameOf(node.callee) ?? "",
    text: file.text.slice(rangeOf(at === 0 ? base : receiverOf(node)).end, rangeOf(node).end),
    node,
  }));
  const shared = inlines ? code.follow(base) : undefined;
  if (shared?.type !== "CallExpression" || code.fileOf(shared) !== file) {
    return { head: asReceiver(code, base), calls };
  }
  const inner = readChain(code, shared, inlines);
  return { head: inner.head, calls: [...inner.calls, ...calls] };
}

function enumCall({ file, zod }: Style, head: string, values: Json[]): Call {
  const written = (value: Json): string => valueLiteral(file, value);
  if (values.every((value) => typeof value === "string")) return call(`enum(${written(values)})`);
  if (values.length === 1) return call(`literal(${values.map(written)})`);
  if (zod === 4) return call(`literal(${written(values)})`);
  return call(`union([${values.map((value) => `${head}.literal(${written(value)})`).join(", ")}])`);
}

function withFormat({ file, zod }: Style, own: Call[], format: string | undefined): Call[] {
  const [type, ...checks] = own;
  if (!type) return own;
  const plain = [
    FORMAT_CALL.test(type.name) ? call("string()") : type,
    ...checks.filter(({ name }) => !FORMAT_CALL.test(name)),
  ];
  if (format === undefined) return plain;
  const known = Object.hasOwn(FORMATS, format) ? FORMATS[format] : undefined;
  if (!known) return [...plain, call(`meta({ format: ${literal(file, format)} })`)];
  if (zod === 3) return [...plain, call(known[3])];
  // Zod 4 would also send the model a long pattern, which was not in the request that was tested.
  const extra = format === "time" ? `format: ${literal(file, format)}, ` : "";
  return [call(known[4]), ...plain.slice(1), call(`meta({ ${extra}pattern: undefined })`)];
}

function limitValues(style: Style, chain: Chain, edit: ConstrainEdit, inlines: boolean): Chain {
  const { code } = style;
  const [first, ...others] = chain.calls;
  const item = first?.name === "array" ? first.node?.arguments[0] : undefined;
  if (first && item) {
    const limited = textOf(limitValues(style, readChain(code, item, inlines), edit, inlines));
    const text = first.text.replace(code.sourceOf(item), () => limited);
    return { ...chain, calls: [{ ...first, text }, ...others] };
  }
  const end = chain.calls.findIndex(({ name }) => WRAPPERS.test(name));
  let own = end === -1 ? chain.calls : chain.calls.slice(0, end);
  const wrappers = chain.calls
    .slice(own.length)
    .filter(
      ({ text }) =>
        !/\.meta\(\{ (format: \S+ )?(pattern: undefined )?\}\)$/.test(text) ||
        !touches(edit, "format"),
    );
  if (edit.enum) {
    const values = edit.enum.filter((value) => value !== null);
    return { ...chain, calls: [enumCall(style, chain.head, values), ...wrappers] };
  }
  if (touches(edit, "enum")) own = [call(own[0]?.name === "enum" ? "string()" : "number()")];
  if (touches(edit, "pattern")) own = own.filter(({ name }) => name !== "regex");
  if (edit.pattern !== undefined) own = [...own, call(`regex(${regexLiteral(edit.pattern)})`)];
  if (touches(edit, "format")) own = withFormat(style, own, edit.format);
  return { ...chain, calls: [...own, ...wrappers] };
}

function withPresence({ file }: Style, given: Call[], edit: ConstrainEdit): Call[] {
  const isDefault = ({ name }: Call): boolean => name === "default" || name === "prefault";
  const isOptional = ({ name }: Call): boolean => name === "optional" || name === "nullish";
  const hadDefault = given.some(isDefault);
  let calls = touches(edit, "default") ? given.filter((one) => !isDefault(one)) : given;
  if (edit.required || edit.default !== undefined) {
    calls = calls
      .filter(({ name }) => name !== "optional")
      .map((one) => (one.name === "nullish" ? call("nullable()") : one));
  }
  const mayBeLeftOut = edit.required === false || (hadDefault && !edit.required);
  const added =
    edit.default !== undefined
      ? `default(${valueLiteral(file, edit.default)})`
      : mayBeLeftOut && !calls.some((one) => isOptional(one) || isDefault(one)) && "optional()";
  if (!added) return calls;
  // A default is an input, so it goes before anything that converts one.
  const converts =
    added === "optional()" ? -1 : calls.findIndex(({ name }) => CONVERSIONS.test(name));
  const at = converts >= 0 ? converts : calls.findLastIndex(({ name }) => !NOTES.test(name)) + 1;
  return calls.toSpliced(at, 0, call(added));
}

/** New calls get a line of their own where the others have one. */
function inLayoutOf(original: Chain, { head, calls }: Chain): Chain {
  const gap = /^\s*\n\s*/.exec(original.calls.at(-1)?.text ?? "")?.[0] ?? "";
  const firstGap = /^\s*/.exec(original.calls[0]?.text ?? "")?.[0] ?? "";
  const laidOut = (one: Call, at: number): Call =>
    one.node ? one : { ...one, text: (at === 0 ? firstGap : gap) + one.text };
  return { head, calls: calls.map(laidOut) };
}

/** `definitions` are the parameter's schemas: several, if it is in several branches of a union. */
export function* constrainZod(
  code: Code,
  definitions: t.Node[],
  given: ConstrainEdit,
  zod: 3 | 4,
): Generator<PatchAttempt> {
  const edit = withImplied(given);
  if (zod === 3 && edit.format !== undefined && !Object.hasOwn(FORMATS, edit.format)) {
    yield `Zod 3 has no way to give the format ${edit.format}.`;
    return;
  }
  const limitsValues = VALUE_KEYWORDS.some((keyword) => touches(edit, keyword));
  for (const inlines of [false, true]) {
    const splices = definitions.map((schema) => {
      const style = { code, file: code.fileOf(schema), zod };
      const original = readChain(code, schema, inlines);
      const { head, calls } = limitsValues ? limitValues(style, original, edit, inlines) : original;
      const chain = inLayoutOf(original, { head, calls: withPresence(style, calls, edit) });
      return replaceValue(code, schema, textOf(chain));
    });
    yield splices.slice(-1);
    if (splices.length > 1) yield splices;
  }
}
