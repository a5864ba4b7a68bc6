export type Convention = "snake_case" | "camelCase" | "kebab-case" | "PascalCase";

const PATTERNS: [Convention, RegExp][] = [
  ["snake_case", /^[a-z][a-z\d]*(_[a-z\d]+)+$/],
  ["kebab-case", /^[a-z][a-z\d]*(-[a-z\d]+)+$/],
  ["camelCase", /^[a-z][a-z\d]*[A-Z][a-zA-Z\d]*$/],
  ["PascalCase", /^[A-Z][a-z\d]+[A-Z][a-zA-Z\d]*$/],
];

/** None for a single word, which fits them all, or a prefixed name such as `github__listRepos`. */
export function conventionOf(name: string): Convention | undefined {
  return PATTERNS.find(([, pattern]) => pattern.test(name))?.[0];
}

export function formatName(words: string[], convention: Convention): string {
  if (convention === "snake_case") return words.join("_");
  if (convention === "kebab-case") return words.join("-");
  return words
    .map((word, index) =>
      index === 0 && convention === "camelCase" ? word : word[0]?.toUpperCase() + word.slice(1),
    )
    .join("");
}
