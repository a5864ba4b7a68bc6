import type { ValidationError } from "@orpc/server";
import { z } from "zod";
import { InputError } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

type SchemaIssue = ValidationError["issues"][number];

/** Parses what a user sent, or says what is wrong with it and where. */
export function checkInput<Shape extends z.ZodType>(
  shape: Shape,
  value: unknown,
  what: string,
): z.output<Shape> {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new InputError(describeIssues(what, parsed.error.issues));
}

export function describeIssues(what: string, issues: readonly SchemaIssue[]): string {
  const first = issues
    .slice(0, 3)
    .map(({ path, message }) => (path?.length ? `${z.core.toDotPath(path)}: ${message}` : message));
  return `${what} is not valid. ${first.join("; ")}.`;
}

export function checkSize(bytes: number, limit: number, what: string): void {
  if (bytes > limit) throw new InputError(`${what} is over the limit of ${megabytes(limit)}.`);
}
