import type * as t from "@babel/types";
import { type DefinitionSite, labelOf } from "@/lib/sandbox/program/find-sites";
import { keyOf, lastNameOf, textOf } from "@/lib/sandbox/program/syntax";
import { isIdentifier } from "../export/literals";
import { changeText } from "./change-text";
import type { Code, PatchAttempt, Splice } from "./code";
import { mentionsOf } from "./mentions";
import { holderOf, isTaken, referencesTo, usesOfConstant } from "./references";
import { literal, memberAccess, propertyKey, replaceText, replaceValue } from "./writing";

const HANDLER_MAP = /handlers|functions|executors|implementations|map$/i;

function renameKey(code: Code, member: t.ObjectProperty | t.ObjectMethod, name: string): Splice {
  const key = propertyKey(code.fileOf(member), name);
  const isShort = member.type === "ObjectProperty" && member.shorthand;
  return code.replace(member.key, isShort ? `${key}: ${keyOf(member)}` : key);
}

function membersKeyed(code: Code, key: string): (t.ObjectProperty | t.ObjectMethod)[] {
  return code.nodes
    .filter((node) => node.type === "ObjectProperty" || node.type === "ObjectMethod")
    .filter((node) => keyOf(node) === key);
}

function textsEqualTo(code: Code, text: string): t.Node[] {
  return code.nodes.filter((node) => textOf(node) === text);
}

/** Renames the other uses of a tool's name, including AI SDK part types and handler maps. */
function mentions(code: Code, was: string, name: string): Splice[] {
  const texts = [
    ...mentionsOf(code, was).map((mention) => replaceText(code, mention.literal, name)),
    ...textsEqualTo(code, `tool-${was}`).map((node) => replaceText(code, node, `tool-${name}`)),
  ];
  const keys = membersKeyed(code, was).filter((member) => {
    const holder = code.parentOf(code.parentOf(member) ?? member);
    return HANDLER_MAP.test((holder && labelOf([holder])) ?? "");
  });
  return [...texts, ...keys.map((member) => renameKey(code, member, name))];
}

function* renameDefinition(
  code: Code,
  site: DefinitionSite,
  was: string,
  name: string,
): Generator<PatchAttempt> {
  if (site.name) {
    // Changing a name constant updates all its uses, which is wrong if the handler uses it as data.
    const constant = code.follow(site.name);
    const isInHandler = (node?: t.Node): boolean =>
      !!node && (node === site.handler || isInHandler(code.parentOf(node)));
    if (usesOfConstant(code, site.name).some(isInHandler)) {
      yield [replaceValue(code, site.name, literal(code.fileOf(site.name), name))];
    } else if (constant && textOf(constant) === was) yield [replaceText(code, constant, name)];
    yield* changeText(code, site.name, { was, text: name });
  }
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
  for (const node of textsEqualTo(code, was)) yield [replaceText(code, node, name)];
  if (site.name) yield [replaceValue(code, site.name, literal(code.fileOf(site.name), name))];
}

export function* renameTool(
  code: Code,
  site: DefinitionSite,
  was: string,
  name: string,
): Generator<PatchAttempt> {
  const others = mentions(code, was, name);
  for (const attempt of renameDefinition(code, site, was, name)) {
    yield typeof attempt === "string" ? attempt : [...attempt, ...others];
  }
}
