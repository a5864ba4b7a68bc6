import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue } from "@/lib/domain/tool";
import type { ZodIssue } from "@/lib/sandbox/protocol";
import { issueAt, quoted } from "@/lib/schema/issue-text";
import { validate } from "@/lib/schema/validate";
import { pathText } from "@/lib/schema/walk";
import { atPath } from "@/lib/utils/json";

/** Zod's default messages, which say neither what was received nor what would be accepted. */
const STOCK_MESSAGE =
  /^(Invalid (input|option|enum value|literal value|discriminator value)|Expected |Required$|Too (small|big):|Unrecognized key|(Number|String|Array) must )/;
const ABOUT_WHAT_IS_INSIDE = ["invalid_union", "unrecognized_keys"];

function inZodsWords({ path, message }: ZodIssue, input: Json): Issue {
  const value = atPath(input, path);
  const reason = message.replace(/\.$/, "");
  return issueAt(
    path,
    `${value === undefined ? "is missing" : `cannot be ${quoted(value)}`}: ${reason}`,
  );
}

/**
 * Turns Zod's issues into sentences. Custom messages are kept. Default ones are replaced by the JSON
 * Schema validator's, so that a model reads the same words for Zod and JSON Schema tools.
 */
export function explainZodIssues(issues: ZodIssue[], schema: JsonObject, input: Json): Issue[] {
  if (issues.length === 0) return [];
  const worded = validate(schema, input);
  const explained = issues.flatMap((issue) => {
    const path = pathText(issue.path);
    const isStock = issue.code !== "custom" && STOCK_MESSAGE.test(issue.message);
    const same = worded.filter((other) =>
      ABOUT_WHAT_IS_INSIDE.includes(issue.code) ? other.path.startsWith(path) : other.path === path,
    );
    return isStock && same.length > 0 ? same : [inZodsWords(issue, input)];
  });
  return [...new Map(explained.map((issue) => [issue.message, issue])).values()];
}
