import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { LRUCache } from "lru-cache";

type Parsed = { tree: AST.Pattern; native: RegExp; characters: Map<AST.Node, RegExp> };
type Positions = Set<number>;
/** Counts steps against a budget, and throws when it is used up. */
type Spend = (steps: number) => void;

/** The backtracking steps that the native engine finishes in a few milliseconds. */
const NATIVE_STEPS = 2_000_000;

const parsed = new LRUCache<string, Parsed>({
  max: 1_000,
  memoMethod: (source) => {
    const native = compile(source);
    const tree = new RegExpParser().parsePattern(source, 0, source.length, {
      unicode: native.unicode,
    });
    return { tree, native, characters: new Map() };
  },
});

/** Patterns written for Python or for plain JavaScript often have escapes that Unicode mode refuses. */
function compile(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    return new RegExp(source);
  }
}

/** Throws a SyntaxError if the source is not a regular expression. */
export function parsePattern(source: string): Parsed {
  return parsed.memo(source);
}

/**
 * Tests a user's pattern without catastrophic backtracking: with the native engine if the worst case
 * is small, and otherwise by tracking all positions at once. RE2 would refuse lookarounds.
 */
export function matchesPattern(source: string, text: string, spend: Spend): boolean {
  const { tree, native, characters } = parsePattern(source);
  const worstCase = worstCaseOf(tree, text.length);
  if (worstCase <= NATIVE_STEPS) {
    spend(worstCase / 2_000);
    return native.test(text);
  }

  const units = native.unicode ? [...text] : text.split("");
  const isWord = (at: number): boolean => /\w/.test(units[at] ?? "");
  const keep = (from: Positions, test: (at: number) => boolean): Positions =>
    new Set([...from].filter(test));

  /** Where a match of the node can end, given where it may start. `step` is -1 in a lookbehind. */
  function advance(node: AST.Node, from: Positions, step: 1 | -1): Positions {
    if (from.size === 0) return from;
    spend(from.size / 5);
    switch (node.type) {
      case "Pattern":
      case "Group":
      case "CapturingGroup":
        return either(node.alternatives, from, step);
      case "Alternative":
        return (step === 1 ? node.elements : node.elements.toReversed()).reduce(
          (reached, element) => advance(element, reached, step),
          from,
        );
      case "Quantifier":
        return repeat(node, from, step);
      case "Assertion":
        return keep(from, (at) => holds(node, at));
      case "Backreference":
        throw new Error(
          `the pattern ${source} has a back-reference and could take too long on this text`,
        );
      default: {
        const one = characters.get(node) ?? new RegExp(characterSource(node), native.flags);
        characters.set(node, one);
        const matching = [...from].filter((at) => {
          const unit = units[step === 1 ? at : at - 1];
          return unit !== undefined && one.test(unit);
        });
        return new Set(matching.map((at) => at + step));
      }
    }
  }

  function either(options: AST.Alternative[], from: Positions, step: 1 | -1): Positions {
    return new Set(options.flatMap((option) => [...advance(option, from, step)]));
  }

  function repeat({ element, min, max }: AST.Quantifier, from: Positions, step: 1 | -1): Positions {
    let frontier = from;
    for (let count = 0; count < min && frontier.size > 0; count += 1) {
      frontier = advance(element, frontier, step);
    }
    const reached = new Set(frontier);
    for (let count = min; count < max && frontier.size > 0; count += 1) {
      frontier = keep(advance(element, frontier, step), (at) => !reached.has(at));
      for (const at of frontier) reached.add(at);
    }
    return reached;
  }

  function holds(node: AST.Assertion, at: number): boolean {
    if (node.kind === "word") return (isWord(at - 1) !== isWord(at)) !== node.negate;
    if (!("alternatives" in node)) return at === (node.kind === "start" ? 0 : units.length);
    const ends = either(node.alternatives, new Set([at]), node.kind === "lookahead" ? 1 : -1);
    return ends.size > 0 !== node.negate;
  }

  const everywhere = new Set(Array(isAnchored(tree) ? 1 : units.length + 1).keys());
  return advance(tree, everywhere, 1).size > 0;
}

/** A pattern for one character, class or escape on its own. */
export function characterSource(node: AST.Node): string {
  return node.type === "Character" && node.raw === "\\" ? "\\\\" : node.raw;
}

/** A pattern for Unicode mode that matches the same of these texts, with little backtracking. */
export function safePatternFor(source: string, texts: string[], spend: Spend): string {
  const { tree, native } = parsePattern(source);
  const longest = texts.reduce((length, text) => Math.max(length, text.length), 0);
  if (native.unicode && worstCaseOf(tree, longest) <= NATIVE_STEPS / 100) return source;
  const literals = texts
    .filter((text) => matchesPattern(source, text, spend))
    .map((text) => `^${text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`);
  return literals.join("|") || "[]";
}

function isAnchored(tree: AST.Pattern): boolean {
  return tree.alternatives.every(({ elements }) => elements[0]?.raw === "^");
}

function worstCaseOf(tree: AST.Pattern, length: number): number {
  return (isAnchored(tree) ? 1 : length + 1) * pathsThrough(tree, length);
}

/** An upper bound on the ways in which a backtracking engine can try the node. */
function pathsThrough(node: AST.Node, length: number): number {
  if ("alternatives" in node) {
    return node.alternatives.reduce((sum, option) => sum + pathsThrough(option, length), 0);
  }
  if (node.type === "Alternative") {
    return node.elements.reduce((product, element) => product * pathsThrough(element, length), 1);
  }
  if (node.type !== "Quantifier") return 1;
  const most = Math.max(node.min, Math.min(node.max, length));
  const counts = most - node.min + 1 + node.min / 100;
  return counts * pathsThrough(node.element, length) ** most;
}
