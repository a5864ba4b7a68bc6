// What reading Python and Go has in common. Both come as Lezer syntax trees.
import type { SyntaxNode, Tree } from "@lezer/common";
import {
  type Character,
  computed,
  type FileLiterals,
  type FileRange,
  type Literal,
} from "./literal";

export function rangeOf({ from, to }: SyntaxNode): FileRange {
  return { start: from, end: to };
}

/** `read` gives the strings that a node is, or nothing if its children are to be searched. */
export function readTree(
  tree: Tree,
  read: (node: SyntaxNode) => Literal[] | undefined,
): FileLiterals {
  const literals: Literal[] = [];
  let [errors, readUntil] = [0, 0];
  tree.iterate({
    enter({ type, from, to, node }) {
      if (type.isError) errors++;
      const found = from >= readUntil ? read(node) : undefined;
      if (!found) return;
      literals.push(...found);
      readUntil = to;
    },
  });
  return { literals, errors };
}

/** The characters of `a + b`, if either side is a string. The other side is then a computed value. */
export function readSum(
  source: string,
  node: SyntaxNode,
  read: (side: SyntaxNode) => Character[] | undefined,
): Character[] | undefined {
  const operator = node.name.startsWith("BinaryExp") ? node.getChild("ArithOp") : null;
  if (!operator || source.slice(operator.from, operator.to) !== "+") return undefined;
  const sides = [node.firstChild, node.lastChild].filter((side) => side !== null);
  const texts = sides.map(read);
  return texts.some(Boolean)
    ? sides.flatMap((side, at) => texts[at] ?? computed(rangeOf(side)))
    : undefined;
}
