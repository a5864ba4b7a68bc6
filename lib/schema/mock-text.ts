import type { AST } from "@eslint-community/regexpp";
import { DAY_MS } from "@/lib/domain/tally";
import type { Random } from "@/lib/utils/random";
import { characterSource, parsePattern } from "./pattern";

const NAMES = ["Ada Moreno", "Ben Okafor", "Chloe Tan", "Dev Patel", "Elin Berg"];
const WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "harbor"];
const PLAIN = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];
const OTHERS = [..." _-.!\"#$%&'()*+,/:;<=>?@[\\]^`{|}~\n\té中😀"];

export function oneOf<Item>(items: readonly Item[], random: Random): Item | undefined {
  return items[Math.floor(random() * items.length)];
}

export function between(low: number, high: number, random: Random): number {
  return low + Math.floor(random() * (high - low + 1));
}

function randomTimestamp(random: Random): string {
  return new Date(Date.UTC(2025, 0) + between(0, 365 * DAY_MS, random)).toISOString();
}

/** By a string's `format`, or else by the last word of its name. The first that matches is used. */
const KINDS: [RegExp, (random: Random) => string][] = [
  [/^(date-time|at|timestamp|datetime)$/, (random) => `${randomTimestamp(random).slice(0, 19)}Z`],
  [/^(date|day)$/, (random) => randomTimestamp(random).slice(0, 10)],
  [/^time$/, (random) => `${randomTimestamp(random).slice(11, 19)}Z`],
  [/^duration$/, (random) => `P${between(1, 30, random)}D`],
  [/email$/, (random) => `${oneOf(WORDS, random)}@example.com`],
  [/^([ui]ri.*|url|link)$/, (random) => `https://example.com/${oneOf(WORDS, random)}`],
  [/^(hostname|host|domain)$/, (random) => `${oneOf(WORDS, random)}.example.com`],
  [/^(ipv4|ip)$/, (random) => `192.0.2.${between(1, 254, random)}`],
  [/^ipv6$/, (random) => `2001:db8::${between(1, 9999, random)}`],
  [
    /^uuid$/,
    (random) =>
      "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
        between(0, 15, random).toString(16),
      ),
  ],
  [/^ids?$/, (random) => String(between(1000, 9999, random))],
  [/^phone$/, (random) => `+1-202-555-01${between(10, 99, random)}`],
  [/^(name|author|owner|customer)$/, (random) => `${oneOf(NAMES, random)}`],
  [/^(city|location)$/, (random) => `${oneOf(["Lisbon", "Nairobi", "Osaka", "Quito"], random)}`],
  [/^country$/, (random) => `${oneOf(["Chile", "Japan", "Kenya", "Norway"], random)}`],
  [/^currency$/, (random) => `${oneOf(["EUR", "GBP", "JPY", "USD"], random)}`],
  [/^(status|state)$/, (random) => `${oneOf(["active", "pending", "closed"], random)}`],
];

export function plausibleText(hints: string[], random: Random): string {
  for (const hint of hints) {
    const kind = KINDS.find(([pattern]) => pattern.test(hint));
    if (kind) return kind[1](random);
  }
  return `${oneOf(WORDS, random)} ${oneOf(WORDS, random)}`;
}

/** Text that follows the pattern, up to `longest` characters. Lookarounds are ignored. */
export function textMatching(source: string, longest: number, random: Random): string {
  const { tree, native } = parsePattern(source);
  let steps = longest;
  function write(node: AST.Node | undefined): string {
    steps -= 1;
    if (!node || steps < 0 || node.type === "Assertion" || node.type === "Backreference") return "";
    if ("alternatives" in node) return write(oneOf<AST.Node>(node.alternatives, random));
    if (node.type === "Alternative") return node.elements.map(write).join("");
    if (node.type === "Character") return String.fromCodePoint(node.value);
    if (node.type === "Quantifier") {
      const count = between(node.min, Math.min(node.max, node.min + 6), random);
      return Array.from({ length: Math.min(count, steps) }, () => write(node.element)).join("");
    }
    const one = new RegExp(characterSource(node), native.flags);
    const fits = (character: string): boolean => one.test(character);
    return oneOf(PLAIN.filter(fits), random) ?? OTHERS.find(fits) ?? "";
  }
  return write(tree);
}
