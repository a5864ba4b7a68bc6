import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import type { Json } from "@/lib/domain/json";
import { parseJsonOrThrow } from "@/lib/utils/json";

/** Lines and columns count from 1. */
type JsonSyntaxError = { fault: string; line: number; column: number };

/** Parses JSON, or says what is wrong and where, which `JSON.parse` does not. */
export function parseOrExplain(text: string): { value: Json } | JsonSyntaxError {
  try {
    return { value: parseJsonOrThrow(text) };
  } catch {
    let first: JsonSyntaxError = { fault: "it cannot be read", line: 1, column: 1 };
    const onError: JSONVisitor["onError"] = (code, _offset, _length, line, column) => {
      const fault = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      first = { fault, line: line + 1, column: column + 1 };
      throw first;
    };
    try {
      visit(text, { onError }, { disallowComments: true });
    } catch {
      // The visit ends at the first error, or when deep nesting overflows the stack.
    }
    return first;
  }
}
