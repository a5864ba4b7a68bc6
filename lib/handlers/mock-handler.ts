import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { HandlerReply } from "@/lib/domain/toolbox";
import { mockValue } from "@/lib/schema/mock-value";
import { asText, canonicalJson, isObject } from "@/lib/utils/json";
import { seededRandom } from "@/lib/utils/random";

function matches(expected: JsonObject, input: JsonObject): boolean {
  return Object.entries(expected).every(
    ([name, value]) =>
      Object.hasOwn(input, name) && canonicalJson(input[name] ?? null) === canonicalJson(value),
  );
}

function generate({ id, outputSchema }: ToolSpec, input: JsonObject, seed: number): HandlerReply {
  if (!outputSchema) return { ok: true, value: { mock: true, status: "ok", arguments: input } };
  const random = seededRandom(seed, "mock", id, canonicalJson(input));
  return { ok: true, value: mockValue(outputSchema, random) };
}

/** Whether the mock has recorded answers, and none of them nor a fixed result answers this call. */
export function lacksAnswer({ settings }: ToolSpec, input: JsonObject): boolean {
  const mock = settings?.handler;
  if (mock?.kind !== "mock" || mock.result !== undefined || mock.byArguments.length === 0)
    return false;
  return !mock.byArguments.some((each) => matches(each.arguments, input));
}

/** The answer recorded for these arguments, or else the fixed result, or else a generated one. */
export function runMock(tool: ToolSpec, input: JsonObject, seed: number): HandlerReply {
  const handler = tool.settings?.handler;
  const mock = handler?.kind === "mock" ? handler : undefined;
  const entry = mock?.byArguments.find((each) => matches(each.arguments, input));
  if (!entry)
    return mock?.result === undefined
      ? generate(tool, input, seed)
      : { ok: true, value: mock.result };
  if (!entry.isError) return { ok: true, value: entry.result };
  const { message, status, code } = isObject(entry.result) ? entry.result : ({} as JsonObject);
  return {
    ok: false,
    error: {
      message: asText(message ?? entry.result),
      ...(typeof status === "number" && { status }),
      ...(typeof code === "string" && { code }),
    },
  };
}
