import type * as t from "@babel/types";
import { childrenOf, rangeOf, textOf, unwrap } from "@/lib/sandbox/program/syntax";
import type { Candidate, Code, Splice } from "./code";
import { escaped, literal, replaceValue } from "./writing";

type Fragment = t.StringLiteral | t.TemplateElement;

function valueIn(fragment: Fragment): string {
  return fragment.type === "StringLiteral" ? fragment.value : (fragment.value.cooked ?? "");
}

/** The strings that an expression is put together from. */
function fragmentsOf(code: Code, node: t.Node, seen = new Set<t.Node>()): Fragment[] {
  if (seen.has(node)) return [];
  seen.add(node);
  if (node.type === "StringLiteral" || node.type === "TemplateElement") return [node];
  const target = code.follow(node);
  const parts = target
    ? [target]
    : childrenOf(node).sort((a, b) => rangeOf(a).start - rangeOf(b).start);
  return parts.flatMap((part) => fragmentsOf(code, part, seen));
}

function rewrite(code: Code, fragment: Fragment, text: string): Splice {
  if (fragment.type === "TemplateElement") return code.replace(fragment, escaped(text, "`"));
  const quote = code.sourceOf(fragment).charAt(0);
  return code.replace(fragment, quote + escaped(text, quote) + quote);
}

/** Rewrites the one fragment in which the two texts differ, if there is one. */
function* withinFragments(
  code: Code,
  fragments: Fragment[],
  was: string,
  text: string,
): Generator<Candidate> {
  let from = 0;
  for (const fragment of fragments) {
    const value = valueIn(fragment);
    const shown = was.includes(value, from) ? value : value.trim();
    const start = was.indexOf(shown, from);
    if (start < 0) continue;
    from = start + shown.length;
    const [before, after] = [was.slice(0, start), was.slice(from)];
    const fits = before.length + after.length <= text.length;
    if (!fits || !text.startsWith(before) || !text.endsWith(after)) continue;
    const middle = text.slice(before.length, text.length - after.length);
    yield [
      rewrite(
        code,
        fragment,
        value.replace(shown, () => middle),
      ),
    ];
  }
}

/** Ways to make a string expression give other text, the least intrusive first. */
export function* changeText(
  code: Code,
  node: t.Node,
  was: string,
  text: string,
): Generator<Candidate> {
  yield* withinFragments(code, fragmentsOf(code, node), was, text);
  const holders = [unwrap(node)];
  for (const holder of holders) {
    const target = code.follow(holder);
    if (target && !holders.includes(target)) holders.push(target);
  }
  for (const holder of holders.reverse()) {
    yield [replaceValue(code, holder, literal(code.fileOf(holder), text))];
  }
}

/** For text that reaches its tool through a factory or a table: each place where it is written. */
export function* changeAnywhere(code: Code, was: string, text: string): Generator<Candidate> {
  for (const node of code.files.flatMap(({ nodes }) => nodes)) {
    if (textOf(node) === was) yield* withinFragments(code, fragmentsOf(code, node), was, text);
  }
}
