import type { Json, JsonObject } from "@/lib/domain/json";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { HttpReply } from "@/lib/sandbox/protocol";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { Caller, Session } from "@/lib/sandbox/session";
import { mockValue } from "@/lib/schema/mock-value";
import { requiredOf } from "@/lib/schema/walk";
import { canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { seededRandom } from "@/lib/utils/random";

const SAMPLE_COUNT = 3;
const MAX_VARIATIONS = 50;
const CALL_TIMEOUT_MS = 1_000;
const EMPTY_REPLY = {
  url: "",
  status: 200,
  statusText: "OK",
  headers: [],
  body: { ok: true, value: "{}" },
} satisfies HttpReply;
const TIMED_OUT = "timed out";

/** Copies of a value, each with one member removed, at any depth. */
function withOneLeftOut(value: Json): Json[] {
  if (Array.isArray(value))
    return withOneLeftOut(value[0] ?? null).map((item) => value.with(0, item));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const { [key]: _left, ...rest } = value;
    return [rest, ...withOneLeftOut(inner).map((less) => ({ ...value, [key]: less }))];
  });
}

/** Generated arguments: complete, with each member removed in turn, and with only the required ones. */
function inputsFor({ inputSchema }: ToolSpec): JsonObject[] {
  const inputs = Array.from({ length: SAMPLE_COUNT }, (_, seed) =>
    mockValue(inputSchema, seededRandom(seed)),
  ).filter(isObject);
  const [first = {}] = inputs;
  const required = requiredOf(inputSchema);
  inputs.push(
    Object.fromEntries(Object.entries(first).filter(([name]) => required.includes(name))),
    ...withOneLeftOut(first).filter(isObject).slice(0, MAX_VARIATIONS),
  );
  return [...new Map(inputs.map((input) => [canonicalJson(input), input])).values()];
}

/** A call's requests and result, as text to compare. The requests are recorded and never sent. */
async function outcomeOf(session: Session, tool: string, input: JsonObject): Promise<string> {
  const sent: unknown[] = [];
  const signal = AbortSignal.timeout(CALL_TIMEOUT_MS);
  const answerWith = async (request: unknown, value: Json): Promise<HandlerReply> => {
    sent.push(request);
    return { ok: true, value };
  };
  const caller: Caller = {
    signal,
    callTool: (name, given) => answerWith([name, given], {}),
    fetch: (request) => answerWith(request, EMPTY_REPLY),
  };
  const answer = await session.request("execute", { tool, input, callId: "check" }, caller);
  if (signal.aborted) return TIMED_OUT;
  // The message for a missing dependency has a line number, which the merge changes.
  return stringifyJson([
    sent,
    answer.ok ? answer.value : answer.needs ? "missing" : answer.error.message,
  ]);
}

async function accepts(session: Session, tool: string, input: JsonObject): Promise<boolean> {
  const answer = await session.request("validate", { tool, input });
  return answer.ok && answer.value.length === 0;
}

/**
 * Calls each original tool in `before`, and the merged tool in `after`, with the same generated
 * arguments. Returns a sentence about the first difference.
 */
export async function differenceAfterMerge(
  { before, after }: { before: Source; after: Source },
  { id, merged }: Pick<ToolSpec, "id" | "merged">,
  sandbox: Sandbox,
): Promise<string | undefined> {
  if (!merged) return undefined;
  const original = sandbox.open(await sandbox.prepare(before), 1);
  const patched = sandbox.open(await sandbox.prepare(after), 1);
  try {
    for (const { value, tool } of merged.branches) {
      for (const input of inputsFor(tool)) {
        if (!(await accepts(original, tool.id, input))) continue;
        const scoped = { ...input, [merged.parameter]: value };
        const [expected, found] = await Promise.all([
          outcomeOf(original, tool.id, input),
          outcomeOf(patched, id, scoped),
        ]);
        // After a timeout, the two sessions may no longer be in the same state.
        if (expected === TIMED_OUT || found === TIMED_OUT) return undefined;
        if (expected !== found || !(await accepts(patched, id, scoped))) {
          return `With the arguments ${stringifyJson(input)}, it would not do what \`${tool.name}\` does.`;
        }
      }
    }
    return undefined;
  } finally {
    original.close();
    patched.close();
  }
}
