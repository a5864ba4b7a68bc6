import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { parsePattern } from "../pattern";

/** Parts of a JavaScript pattern that some provider's own engine cannot read. */
export type PatternFeature =
  | "a lookaround"
  | "a back-reference"
  | "a word boundary"
  | "a Unicode property"
  | "a named group"
  | "the escape \\0";

function featuresOf(source: string): Set<PatternFeature> {
  const found = new Set<PatternFeature>();
  let tree: AST.Pattern;
  try {
    tree = parsePattern(source).tree;
  } catch {
    return found;
  }
  visitRegExpAST(tree, {
    onAssertionEnter({ kind }) {
      if (kind === "word") found.add("a word boundary");
      else if (kind.startsWith("look")) found.add("a lookaround");
    },
    onBackreferenceEnter: () => found.add("a back-reference"),
    onCapturingGroupEnter: ({ name }) => name && found.add("a named group"),
    onCharacterSetEnter: ({ kind }) => kind === "property" && found.add("a Unicode property"),
    onCharacterEnter({ raw }) {
      if (raw === "\\0") found.add("the escape \\0");
      // Outside Unicode mode, `\p{L}` parses as plain letters.
      if (/^\\p$/i.test(raw)) found.add("a Unicode property");
    },
  });
  return found;
}

/** The first of these features that the pattern has. */
export function findFeature(
  source: string,
  among: PatternFeature[] | undefined,
): PatternFeature | undefined {
  if (!among) return undefined;
  const found = featuresOf(source);
  return among.find((feature) => found.has(feature));
}
