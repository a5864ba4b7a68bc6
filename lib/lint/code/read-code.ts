import type * as t from "@babel/types";
import type { Place, SourceFile } from "@/lib/domain/source";
import { findAliases, findSites } from "@/lib/sandbox/program/find-sites";
import {
  constantsOf,
  lineOf,
  nameOf,
  textOf,
  tryParseTypeScript,
  walk,
} from "@/lib/sandbox/program/syntax";
import type { CodeFacts, ToolInCode } from "./facts";
import { findDispatchers } from "./find-dispatchers";

export function readCode(file: SourceFile, sourceId: string): CodeFacts {
  const program = tryParseTypeScript(file.text);
  if (!program) return { dispatchers: [], definitions: [] };
  const placeOf = (node: t.Node): Place => ({
    sourceId,
    file: file.path,
    line: lineOf(node),
    column: (node.loc?.start.column ?? 0) + 1,
  });
  const constants = constantsOf(program);
  const aliases = new Map(findAliases(program).map(({ binding, key }) => [binding, key]));
  const definitions = findSites(program).map(
    ({ name, label = "", handler }): ToolInCode => ({
      name: (name && textOf(name)) ?? aliases.get(label) ?? label,
      sourceId,
      replies: handler ? repliesOf(constants.get(nameOf(handler) ?? "") ?? handler, placeOf) : [],
    }),
  );
  return { dispatchers: findDispatchers(program, placeOf), definitions };
}

function repliesOf(handler: t.Node, placeOf: (node: t.Node) => Place): ToolInCode["replies"] {
  const replies: ToolInCode["replies"] = [];
  walk(handler, (node, ancestors) => {
    const text = node.type === "TemplateElement" ? node.value.cooked : textOf(node);
    if (text && ancestors.some(({ type }) => /^(Return|Throw)Statement$/.test(type))) {
      replies.push({ text, place: placeOf(node) });
    }
  });
  return replies;
}
