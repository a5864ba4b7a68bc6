import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue } from "@/lib/domain/tool";
import type { ZodIssue } from "@/lib/sandbox/protocol";
import { issueAt, quoted } from "@/lib/schema/issue-text";
import { validate } from "@/lib/schema/validate";
import { pathText } from "@/lib/schema/walk";
import { atPath } from "@/lib/utils/json";

/** Zod's default messages, which say neither what was received nor what would be accepted. */
const DEFAULT_MESSAGE =
  /^(Invalid (input|option|enum value|literal value|discriminator value)|Expected |Required$|Too (small|big):|Unrecognized key|(Number|String|Array) must )/;
const NESTED_ISSUE_CODES = ["invalid_union", "unrecognized_keys"];

function withZodMessage({ path, message }: ZodIssue, input: Json): Issue {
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
  const schemaIssues = validate(schema, input);
  const explained = issues.flatMap((issue) => {
    const path = pathText(issue.path);
    const isDefault = issue.code !== "custom" && DEFAULT_MESSAGE.test(issue.message);
    const same = schemaIssues.filter((other) =>
      NESTED_ISSUE_CODES.includes(issue.code) ? other.path.startsWith(path) : other.path === path,
    );
    return isDefault && same.length > 0 ? same : [withZodMessage(issue, input)];
  });
  return [...new Map(explained.map((issue) => [issue.message, issue])).values()];
}
