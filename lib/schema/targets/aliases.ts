import { seededRandom } from "@/lib/utils/random";

export type NameConstraint = {
  /** Matches each character that is refused. */
  refused: RegExp;
  maxLength: number;
  /** Whether the first character must be a letter or an underscore. */
  letterFirst?: boolean;
};

/**
 * A distinct, acceptable name for each name that the rule refuses. An alias depends only on its
 * name, unless it would collide, so it does not change with the order of the list.
 */
export function aliasesOf(
  names: Iterable<string>,
  rule: NameConstraint | undefined,
): Map<string, string> {
  const aliases = new Map<string, string>();
  if (!rule) return aliases;
  const taken = new Set(names);
  for (const name of [...taken].sort()) {
    const clean = name.replace(rule.refused, "_") || "_";
    const plain = rule.letterFirst && !/^[A-Za-z_]/.test(clean) ? `_${clean}` : clean;
    if (plain === name && name.length <= rule.maxLength) continue;
    const random = seededRandom(0, name);
    let alias = plain;
    while (alias.length > rule.maxLength || taken.has(alias)) {
      const suffix = `_${Math.floor(random() * 36 ** 5).toString(36)}`;
      alias = plain.slice(0, rule.maxLength - suffix.length) + suffix;
    }
    taken.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}
