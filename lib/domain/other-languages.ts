import type { SourceFile } from "./source";

const LANGUAGES: Record<string, { name: string; command: (path: string) => string }> = {
  py: { name: "Python", command: (path) => `python ${path}` },
  go: { name: "Go", command: () => "go run ." },
  rs: { name: "Rust", command: () => "cargo run" },
  rb: { name: "Ruby", command: (path) => `ruby ${path}` },
  cs: { name: "C#", command: () => "dotnet run" },
  java: { name: "Java", command: () => "java -jar app.jar" },
};

export const OTHER_LANGUAGE_FILE = /\.(py|go|rs|rb|cs|java)$/i;

const PYTHON_LINE =
  /^(from [\w.]+ import [\w(*]|(async )?def \w+\(.*(:|\(|,)\s*$|class \w+(\(.*\))?:\s*$)/m;
const JAVASCRIPT_LINE = /^(import\b.*["']|export\s|(const|let) [\w{[].*=|(async )?function\b)/m;

/** By its name, or by its text, since people paste Python into any file. */
export function isOtherLanguage({ path, text }: SourceFile): boolean {
  return OTHER_LANGUAGE_FILE.test(path) || (PYTHON_LINE.test(text) && !JAVASCRIPT_LINE.test(text));
}

/** The two ways to use tools that are written in these files, with the commands. */
export function adviceForOtherLanguages(paths: string[]): string {
  const [first = ""] = paths;
  const isNamed = OTHER_LANGUAGE_FILE.test(first);
  const language = LANGUAGES[isNamed ? first.replace(/.*\./, "").toLowerCase() : "py"];
  const more = paths.length > 1 ? ` and ${paths.length - 1} more` : "";
  const example = isNamed && paths.length === 1 && !first.includes(" ") ? first : "main.py";
  const command = language?.command(example) ?? "";
  const [program, ...rest] = command.split(" ");
  const args = rest.map((word) => `"${word}"`).join(", ");
  return [
    `The ${language?.name} tools${isNamed ? ` in ${first}${more}` : ""} cannot be read from source. Two ways work.`,
    `For an agent, run \`whetstone watch -- ${command}\`.`,
    `For an MCP server, save \`{"mcpServers": {"mine": {"command": "${program}", "args": [${args}]}}}\` as mcp.json, and run \`whetstone lint mcp.json\` or drop it on the page.`,
  ].join(" ");
}
