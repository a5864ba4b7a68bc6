import type * as t from "@babel/types";
import { LRUCache } from "lru-cache";
import { transform } from "sucrase";
import { LIMITS } from "@/lib/domain/limits";
import { blankFences, withoutBom } from "@/lib/domain/pasted-text";
import type { SourceFile } from "@/lib/domain/source";
import { messageOf } from "@/lib/utils/errors";
import type { PreparedSource } from "./program";
import { parseCode, parseTypeScript, tryParseTypeScript, withEitherSyntax } from "./syntax";
import { withoutBundledPackages } from "./unbundle";

const MAX_SYNTAX_ERRORS = 5;
const STATEMENT_START = /^(export|import|const|let|var|(async )?function|class|type|\w+\.\w+\()\b/;

export type Script = { path: string; text: string; code: string; ast: t.Program };
type Located = { loc?: { line: number; column: number } };

/** A folder's files are parsed to find its groups, and again for each group that holds them. */
const recent = new LRUCache<string, Pick<Script, "code" | "ast">>({
  maxSize: LIMITS.sourceBytes,
  sizeCalculation: (_, text) => text.length + 1,
  ttl: 20_000,
  ttlAutopurge: true,
  memoMethod: parse,
});

function toScript(path: string, text: string): Script {
  return { path, text, ...recent.memo(text) };
}

function parse(text: string): Pick<Script, "code" | "ast"> {
  const { code } = withEitherSyntax((jsx) =>
    transform(text, {
      transforms: jsx ? ["typescript", "jsx"] : ["typescript"],
      disableESTransforms: true,
      production: true,
    }),
  );
  return { code, ast: parseCode(code) };
}

/** Babel's syntax errors have better messages and positions than those of the type stripper. */
function bestError(text: string, error: unknown): unknown {
  try {
    parseTypeScript(text);
    return error;
  } catch (better) {
    return better;
  }
}

function parses(lines: string[]): boolean {
  return tryParseTypeScript(lines.join("\n")) !== undefined;
}

/** Wraps object members or array items that were pasted without their brackets. */
function asFragment(text: string): string | undefined {
  return [`const tools = {${text}\n}`, `const tools = [${text}\n]`].find((whole) =>
    parses([whole]),
  );
}

/** Blanks the top-level statement with the error. An unclosed bracket is reported on a later line. */
function withoutStatementAt(text: string, line: number): string {
  const lines = text.split("\n");
  const starts = lines.flatMap((content, index) => (STATEMENT_START.test(content) ? [index] : []));
  const before = starts.filter((index) => index < line).slice(-3);
  const start = before.findLast((index) => parses(lines.slice(0, index))) ?? 0;
  const end = starts.find((index) => index > start) ?? lines.length;
  return lines.fill("", start, end).join("\n");
}

/** A file as JavaScript on the same lines, without the statements that do not parse. */
export function stripTypes(file: SourceFile, problems: PreparedSource["problems"]): Script {
  let text = blankFences(withoutBundledPackages(withoutBom(file.text))).replace(/^(\s*)#!.*/, "$1");
  for (let errors = 0; errors < MAX_SYNTAX_ERRORS; errors++) {
    try {
      return toScript(file.path, text);
    } catch (thrown) {
      const fragment = errors === 0 && asFragment(text);
      if (fragment) return toScript(file.path, fragment);
      const error = bestError(text, thrown);
      const { line, column } = (error as Located).loc ?? { line: 1, column: 0 };
      const cause =
        error instanceof RangeError
          ? "The code is nested too deeply"
          : messageOf(error).replace(/\.? \(\d+:\d+\)$/, "");
      const message = `Syntax error: ${cause}.`;
      problems.push({ severity: "error", message, file: file.path, line, column: column + 1 });
      const rest = withoutStatementAt(text, line);
      if (rest === text) break;
      text = rest;
    }
  }
  return toScript(file.path, "");
}
