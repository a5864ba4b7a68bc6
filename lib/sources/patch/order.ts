// Writes a new order of tools. They trade places within each list, and all else stays where it is.
import type * as t from "@babel/types";
import type { Source, SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import { findSites } from "@/lib/sandbox/program/find-sites";
import { rangeOf } from "@/lib/sandbox/program/syntax";
import { groupBy } from "@/lib/utils/collections";
import type { CompiledCode } from "../compile-code";
import { findEntries } from "../documents/find-entries";
import { parseDocument, spanAt } from "../documents/parse-document";
import { idsOf } from "../documents/read-entry";
import { lineStart } from "../documents/splice";
import { type Code, readCode } from "./code";
import { firstDifference } from "./fingerprint";
import { holderOf, referencesTo } from "./references";

type Range = { start: number; end: number };
/** A tool's place in a list, and where it belongs in the new order. */
type Item = Range & { rank: number };
type List = { path: string; items: Item[] };

/** An item, the comment lines above it and the comment at the end of its line. */
function partsOf(text: string, { start, end }: Range): Range[] {
  const line = lineStart(text, start);
  const startsLine = /^[\s-]*$/.test(text.slice(line, start));
  let above = line;
  while (startsLine && above > 0) {
    const previous = lineStart(text, above - 1);
    if (!/^\s*(\/\/|\/\*|\*|#)/.test(text.slice(previous, above))) break;
    above = previous;
  }
  const last = start + text.slice(start, end).trimEnd().length;
  const [, comma = "", comment = ""] =
    /^(,?)([ \t]*(?:\/\/|#)[^\r\n]*)?/.exec(text.slice(last)) ?? [];
  const after = last + comma.length;
  return [
    startsLine ? { start: above, end: line } : { start, end: start },
    { start, end: last },
    { start: after, end: after + comment.length },
  ];
}

function withListsSorted(files: SourceFile[], lists: List[]): SourceFile[] {
  return files.map(({ path, text }) => {
    const moves = lists
      .filter((list) => list.path === path)
      .flatMap(({ items }) => {
        const partsBy = (key: "start" | "rank"): Range[] =>
          items.toSorted((a, b) => a[key] - b[key]).flatMap((item) => partsOf(text, item));
        const sorted = partsBy("rank");
        return partsBy("start").map((place, at) => ({ place, from: sorted[at] ?? place }));
      });
    let [patched, done] = ["", 0];
    for (const { place, from } of moves.sort((a, b) => a.place.start - b.place.start)) {
      if (place.start < done) continue;
      patched += text.slice(done, place.start) + text.slice(from.start, from.end);
      done = place.end;
    }
    return { path, text: patched + text.slice(done) };
  });
}

function listsInDocument(file: SourceFile, names: string[]): List[] {
  const { values, span } = parseDocument(file);
  const all = findEntries(values);
  const ids = idsOf(all);
  const entries = all.flatMap((entry) => {
    const rank = names.indexOf(ids.get(entry) ?? "");
    const parent = spanAt(span, entry.steps.slice(0, -1));
    const member = parent?.members.findLast(({ key }) => key === entry.steps.at(-1));
    return member && rank >= 0 ? { parent, start: member.start, end: member.value.end, rank } : [];
  });
  return [...groupBy(entries, ({ parent }) => parent).values()].map((items) => ({
    path: file.path,
    items,
  }));
}

/** Each item of an array or object, and each statement, that holds the node. */
function itemsAround(code: Code, node: t.Node): { list: t.Node; item: t.Node }[] {
  const list = code.parentOf(node);
  if (!list) return [];
  const isList = /^(ArrayExpression|ObjectExpression|Program|BlockStatement)$/.test(list.type);
  return [...(isList ? [{ list, item: node }] : []), ...itemsAround(code, list)];
}

/** The lists whose items each define or name one tool. */
function listsInCode(
  code: Code,
  tools: ToolSpec[],
  sites: Map<string, number>,
  names: string[],
): List[] {
  const found = tools.flatMap(({ id, name, place }) => {
    const file = code.files.find(({ path }) => path === place.file);
    const site = file && findSites(file.ast)[sites.get(id) ?? -1];
    if (!site) return [];
    const holder = holderOf(site);
    const listings = (holder ? referencesTo(code, holder) : [])
      .flatMap((reference) => itemsAround(code, reference).slice(0, 1))
      .filter(({ list }) => list.type.endsWith("Expression"));
    return [...itemsAround(code, site.node), ...listings].map((one) => ({
      ...one,
      rank: names.indexOf(name),
    }));
  });
  return [...groupBy(found, ({ list }) => list)].flatMap(([list, members]) => {
    const items = [...groupBy(members, ({ item }) => item)].flatMap(
      ([item, [first, ...others]]) => {
        if (!first || others.some(({ rank }) => rank !== first.rank)) return [];
        // An item's type, as in `{…} satisfies Tool`, moves with it.
        const whole =
          list.type === "ArrayExpression"
            ? list.elements.find((one) => one && rangeOf(one).end >= rangeOf(item).end)
            : item;
        return { ...rangeOf(whole ?? item), rank: first.rank };
      },
    );
    return items.length > 1 ? { path: code.fileOf(list).path, items } : [];
  });
}

/** The source with its tools as near to the order of `names` as their lists allow. It is unchanged if that breaks anything. */
export async function writeOrder(
  source: Source,
  names: string[],
  compile: (source: Source) => Promise<CompiledCode>,
): Promise<Source> {
  const before = await compile(source);
  const lists = [
    ...source.files.filter(isDocument).flatMap((file) => listsInDocument(file, names)),
    ...listsInCode(readCode(source), before.tools, before.sites, names),
  ];
  const patched = { ...source, files: withListsSorted(source.files, lists) };
  const after = await compile(patched);
  const runnable = (tools: ToolSpec[]): number =>
    tools.filter(({ implementation }) => implementation === "code").length;
  const isIntact =
    !firstDifference(before.tools, after.tools) &&
    after.problems.length <= before.problems.length &&
    runnable(after.tools) === runnable(before.tools);
  return isIntact ? patched : source;
}
