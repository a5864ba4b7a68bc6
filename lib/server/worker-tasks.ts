// The entry point of the worker threads that `runTask` uses.

import { readCases } from "@/lib/experiments/cases/read-cases";
import { prepareSource } from "@/lib/sandbox/program/prepare-source";
import { readDocument } from "@/lib/sources/documents/read-document";
import { groupTools } from "@/lib/sources/folder/group-tools";
import { readApi } from "@/lib/sources/openapi/read-api";
import { isInputError } from "@/lib/utils/errors";
import type { TaskName } from "@/lib/utils/event-loop";
import type { Result } from "@/lib/utils/result";
import { reviewTools } from "./tools/review-tools";

const TASKS = {
  groupTools,
  prepareSource,
  readApi,
  readCases,
  readDocument,
  reviewTools,
} satisfies Record<TaskName, unknown>;

export default async function runNamedTask(task: {
  name: TaskName;
  args: unknown[];
}): Promise<Result<unknown>> {
  try {
    return { ok: true, value: await Reflect.apply(TASKS[task.name], undefined, task.args) };
  } catch (error) {
    // An error loses its class on the way to another thread.
    if (isInputError(error)) return { ok: false, error: error.message };
    throw error;
  }
}
