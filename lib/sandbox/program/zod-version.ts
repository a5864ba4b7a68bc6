import type { Script } from "./strip-types";
import { lastNameOf, nodesIn } from "./syntax";

const ONLY_IN_4 =
  /\bz\s*\.(toJSONSchema|iso|int|email|url|uuid|ipv4|ipv6|looseObject|partialRecord|stringbool|json|templateLiteral)\b|\.(meta|prefault|safeExtend)\(/;
const ONLY_IN_3 =
  /zod-to-json-schema|\b(zodToJsonSchema|required_error|invalid_type_error|errorMap)\b|\.(deepPartial|ip|cidr)\(/;

function hasOneArgumentRecord({ code, ast }: Script): boolean {
  if (!code.includes(".record(")) return false;
  const calls = nodesIn(ast).filter((node) => node.type === "CallExpression");
  return calls.some((call) => lastNameOf(call.callee) === "record" && call.arguments.length === 1);
}

/** The version for a plain `zod` import: 4, unless the code uses Zod 3 APIs and no Zod 4 APIs. */
export function inferZodVersion(scripts: Script[]): 3 | 4 {
  if (scripts.some(({ code }) => ONLY_IN_4.test(code))) return 4;
  return scripts.some((script) => ONLY_IN_3.test(script.code) || hasOneArgumentRecord(script))
    ? 3
    : 4;
}
