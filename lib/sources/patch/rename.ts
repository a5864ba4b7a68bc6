import type * as t from "@babel/types";
import { type FoundSite, labelOf } from "@/lib/sandbox/program/find-sites";
import { keyOf, lastNameOf, textOf } from "@/lib/sandbox/program/syntax";
import { isIdentifier } from "../export/literals";
import { changeAnywhere, changeText } from "./change-text";
import type { Candidate, Code, Splice } from "./code";
import { holderOf, isTaken, referencesTo } from "./references";
import { escaped, memberAccess, propertyKey } from "./writing";

const HANDLER_MAP = /handlers|functions|executors|implementations|map$/i;
const NAMES_A_TOOL = /^(tool|toolName|activeTools|name)$/;

function renameKey(code: Code, member: t.ObjectProperty | t.ObjectMethod, name: string): Splice {
  const key = propertyKey(code.fileOf(member), name);
  const isShort = member.type === "ObjectProperty" && member.shorthand;
  return code.replace(member.key, isShort ? `${key}: ${keyOf(member)}` : key);
}

function membersKeyed(code: Code, key: string): (t.ObjectProperty | t.ObjectMethod)[] {
  return code.files
    .flatMap(({ nodes }) => nodes)
    .filter((node) => node.type === "ObjectProperty" || node.type === "ObjectMethod")
    .filter((node) => keyOf(node) === key);
}

function picksTool(code: Code, text: t.Node): boolean {
  const parent = code.parentOf(text);
  if (parent?.type === "SwitchCase" || parent?.type === "BinaryExpression") {
    const around = code.parentOf(parent);
    const subject = around?.type === "SwitchStatement" ? around.discriminant : parent;
    return /name|tool/i.test(code.sourceOf(subject).replace(code.sourceOf(text), ""));
  }
  if (parent?.type === "CallExpression") return lastNameOf(parent.callee) === "callTool";
  const member = parent?.type === "ArrayExpression" ? code.parentOf(parent) : parent;
  return NAMES_A_TOOL.test(keyOf(member) ?? "");
}

/** The other places that go by a tool's name: a `switch`, a handler map, `callTool`, a fallback. */
function mentions(code: Code, was: string, name: string): Splice[] {
  const texts = code.files
    .flatMap(({ nodes }) => nodes)
    .filter((node) => textOf(node) === was && picksTool(code, node))
    .map((node) => {
      const quote = code.sourceOf(node).charAt(0);
      return code.replace(node, quote + escaped(name, quote) + quote);
    });
  const keys = membersKeyed(code, was).filter((member) => {
    const holder = code.parentOf(code.parentOf(member) ?? member);
    return HANDLER_MAP.test((holder && labelOf([holder])) ?? "");
  });
  return [...texts, ...keys.map((member) => renameKey(code, member, name))];
}

function* renameDefinition(
  code: Code,
  site: FoundSite,
  was: string,
  name: string,
): Generator<Candidate> {
  if (site.name) yield* changeText(code, site.name, was, name);
  const holder = holderOf(site);
  if (holder?.name === was && isIdentifier(name) && !isTaken(code, name)) {
    yield referencesTo(code, holder).map((node) => {
      const { start } = code.replace(node, name);
      // The identifier's own range includes its type annotation.
      return { file: code.fileOf(node), start, end: start + was.length, text: name };
    });
  }
  for (const member of membersKeyed(code, was)) {
    const object = code.parentOf(member);
    const variable = object && code.parentOf(object);
    const users =
      variable?.type === "VariableDeclarator" && variable.id.type === "Identifier"
        ? referencesTo(code, variable.id)
        : [];
    const reads = users
      .map(code.parentOf)
      .flatMap((node) =>
        node?.type === "MemberExpression" && lastNameOf(node) === was
          ? code.replace(node, code.sourceOf(node.object) + memberAccess(code.fileOf(node), name))
          : [],
      );
    yield [renameKey(code, member, name), ...reads];
  }
  yield* changeAnywhere(code, was, name);
}

export function* renameTool(
  code: Code,
  site: FoundSite,
  was: string,
  name: string,
): Generator<Candidate> {
  const others = mentions(code, was, name);
  for (const candidate of renameDefinition(code, site, was, name)) yield [...candidate, ...others];
}
