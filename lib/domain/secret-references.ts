/** `${NAME}` stands for a secret. */
export const SECRET = /\$\{(\w+)\}/g;

export function secretNamesIn(value: object): string[] {
  return [...new Set(Array.from(JSON.stringify(value).matchAll(SECRET), ([, name = ""]) => name))];
}

export function withSecrets(text: string, secretOf: (name: string) => string): string {
  return text.replace(SECRET, (_, name) => secretOf(name));
}
