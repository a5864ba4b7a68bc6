import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod/v4";
import { limits } from "./settings";
import { tools } from "./tools";

export type Context = {
  toolCallId: string;
  abortSignal: AbortSignal;
  callTool: (name: string, input: unknown) => Promise<unknown>;
};

export type Tool = {
  description: string;
  inputSchema: z.ZodType;
  /** Further fields for the provider, as the AI SDK names them. */
  options?: { strict?: boolean; inputExamples?: { input: object }[]; providerOptions?: object };
  /** Only these tools are retried, because a write that failed may still have taken effect. */
  safeToRepeat: boolean;
  needsApproval?: boolean;
  timeoutMs?: number;
  execute: (input: Record<string, unknown>, context: Context) => unknown;
};

/** What the model reads. A failure is a result too, so that it can correct itself. */
export type GuardedResult = { result: unknown } | { error: string; message: string };

/** Ask your user here. Until you do, a tool that needs approval never runs. */
async function approve(_name: string, _input: unknown): Promise<boolean> {
  return false;
}

/** The JSON Schema that the model sees, without the keywords that providers refuse. */
export function parametersOf(tool: Tool): Record<string, unknown> {
  const { $schema, anyOf, oneOf, not, ...schema } = z.toJSONSchema(tool.inputSchema, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.type === "object") jsonSchema.properties ??= {};
      if (jsonSchema.prefixItems) jsonSchema.items = { anyOf: jsonSchema.prefixItems as never };
      delete jsonSchema.prefixItems;
      delete jsonSchema.propertyNames;
    },
  });
  return schema;
}

/** Runs the calls of one conversation. It never throws. */
export function createRunner(): (
  name: string,
  input: unknown,
  id: string,
) => Promise<GuardedResult> {
  const earlier = new Map<string, { text: string; times: number }>();
  return async (name, input, id) => {
    const call = JSON.stringify([name, input]);
    if ((earlier.get(call)?.times ?? 0) >= limits.identicalCalls) {
      return failure(
        "repeated-call",
        "This call keeps giving the same result. Try something else.",
      );
    }
    const result = await run(name, input, id, 0);
    const [text, last] = [JSON.stringify(result), earlier.get(call)];
    earlier.set(call, { text, times: last?.text === text ? last.times + 1 : 1 });
    return result;
  };
}

export function failure(error: string, message: string): GuardedResult {
  return { error, message };
}

async function run(
  name: string,
  input: unknown,
  id: string,
  depth: number,
): Promise<GuardedResult> {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (!tool) return failure("unknown-tool", `The tools are: ${Object.keys(tools).join(", ")}.`);
  if (depth > limits.depth) return failure("over-limit", "Tools call each other too deeply.");
  if (mayBeRounded(input)) {
    const message = "A number has more digits than JavaScript holds, so the tool did not run.";
    return failure("invalid-arguments", message);
  }
  const parsed = tool.inputSchema.safeParse(input);
  if (!parsed.success) return failure("invalid-arguments", z.prettifyError(parsed.error));
  if (tool.needsApproval && !(await approve(name, parsed.data))) {
    return failure("denied", "The user did not approve this call.");
  }

  let safeToRepeat = tool.safeToRepeat;
  const callTool: Context["callTool"] = async (other, otherInput) => {
    safeToRepeat &&= tools[other]?.safeToRepeat ?? true;
    const reply = await run(other, otherInput, id, depth + 1);
    if ("error" in reply) throw new Error(reply.message);
    return reply.result;
  };
  for (let attempt = 1; ; attempt++) {
    try {
      const value = await withTimeout(tool.timeoutMs ?? limits.timeoutMs, (abortSignal) =>
        tool.execute(parsed.data as Record<string, unknown>, {
          toolCallId: id,
          abortSignal,
          callTool,
        }),
      );
      return { result: JSON.parse(JSON.stringify(value) ?? "null") };
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      if (!safeToRepeat || attempt >= limits.attempts || !isTransient(error)) {
        const caution = safeToRepeat ? "" : " It may still have taken effect.";
        return error.name === "TimeoutError"
          ? failure("timeout", error.message + caution)
          : failure("tool-error", error.message);
      }
      await sleep(limits.firstWaitMs * 2 ** (attempt - 1) * (1 + Math.random() / 2));
    }
  }
}

/** JSON.parse rounds a 64-bit id, and a call with it would reach another record. 6.02e23 passes. */
function mayBeRounded(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(mayBeRounded);
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
  return Math.abs(value) < 1e20 || Number(value.toPrecision(15)) !== value;
}

async function withTimeout(ms: number, work: (signal: AbortSignal) => unknown): Promise<unknown> {
  const controller = new AbortController();
  const late = new DOMException(`No answer within ${ms} ms.`, "TimeoutError");
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => {
        reject(late);
        controller.abort(late);
      }, ms);
      Promise.resolve(work(controller.signal)).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
  }
}

function isTransient(error: Error & { status?: number; code?: unknown }): boolean {
  if (error.status) return error.status === 408 || error.status === 429 || error.status >= 500;
  if (error.name === "TimeoutError" || /^(ECONN|ETIMEDOUT|EAI_AGAIN)/.test(`${error.code}`))
    return true;
  return error.cause instanceof Error && isTransient(error.cause);
}
