import { buffer } from "node:stream/consumers";
import { type HTTPMethod, type HTTPPath, ORPCError, os, ValidationError } from "@orpc/server";
import { z } from "zod";
import { withoutBom } from "@/lib/domain/pasted-text";
import { decodeText } from "@/lib/utils/decode-text";
import { InputError, NotFoundError } from "@/lib/utils/errors";
import { describeIssues } from "../check-input";
import type { Services } from "../services";

/** `uploadBytes` marks an operation whose request body is a file, and is the limit on that file. */
export type OperationMeta = { uploadBytes?: number };

/** Every operation starts from this: `operation.input(…).output(…).handler(…)`. */
export const operation = os
  .$context<Services>()
  .$meta<OperationMeta>({})
  .use(async ({ next }) => {
    try {
      return await next();
    } catch (error) {
      const isBadInput = error instanceof ORPCError && error.code === "BAD_REQUEST";
      if (!isBadInput || !(error.cause instanceof ValidationError)) throw error;
      throw new InputError(describeIssues("The request", error.cause.issues));
    }
  });

/** The tag of the operations that scripts may rely on. Only these are in `/api/openapi.json`. */
export const STABLE = ["stable"];

/** Starts an operation that scripts may rely on, at its own address. */
export function stable(
  method: HTTPMethod,
  path: HTTPPath,
  summary: string,
): ReturnType<typeof operation.route> {
  return operation.route({ method, path, summary, tags: STABLE });
}

export const ById = z.object({ id: z.string() });
export const InProject = z.object({ projectId: z.string() });

/** Starts an operation that takes an id and returns nothing. */
export const actionById = operation.input(ById).output(z.void());

/** A file that is read as it arrives, or sent as it is made. */
export const ByteStream = z.custom<ReadableStream<Uint8Array>>(
  (value) => value instanceof ReadableStream,
  "Expected a file",
);

export async function readUpload(bytes: ReadableStream<Uint8Array>): Promise<string> {
  return withoutBom(decodeText(await buffer(bytes), "What was sent"));
}

/** For a handler that looks something up: nothing found becomes a 404. */
export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new NotFoundError("This does not exist, or it was deleted.");
  return value;
}
