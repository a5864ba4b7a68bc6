import type { Case } from "@/lib/domain/case";
import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Toolbox } from "@/lib/domain/toolbox";
import { parametersOf } from "@/lib/schema/parameters";
import { isObject } from "@/lib/utils/json";

const MOST_FIELDS = 8;
const MOST_TRIES = 3;
const TRY_MS = 2_000;
/** Any other key is more likely data than the name of a field. */
const FIELD_NAME = /^[a-z][a-zA-Z_]{2,39}$/;
const ENVELOPE = /^(?:success|error|message|data|results?|items|content|type|text|value)$/;

function keysOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return keysOf(value[0]);
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    ENVELOPE.test(key) ? keysOf(inner) : key,
  );
}

async function sampledKeys(tool: ToolSpec, cases: Case[], toolbox: Toolbox): Promise<string[]> {
  const { kind, effect } = toolbox.handlerOf(tool);
  if (kind !== "code" || tool.usesFetch || (tool.settings?.effect ?? effect) !== "read") return [];
  const calls = cases.flatMap(({ expect }) => expect.filter((call) => call.tool === tool.id));
  for (const { arguments: input = {} } of calls.slice(0, MOST_TRIES)) {
    let isMock = false;
    const reply = await toolbox.execute(tool, input, {
      callId: "sample",
      signal: AbortSignal.timeout(TRY_MS),
      callTool: async () => ({ ok: false, error: { message: "No other tool runs here." } }),
      onLog: () => {},
      onNotice: (notice) => {
        isMock ||= notice.kind === "mocked";
      },
    });
    const keys = reply.ok && !isMock ? keysOf(reply.value) : [];
    if (keys.length > 0) return keys;
  }
  return [];
}

/**
 * The names of the fields that a tool returns, from its output schema. Failing that, a tool that
 * only reads and stays in the sandbox is run on a case's arguments. No value is kept.
 */
export async function resultFields(
  tool: ToolSpec,
  cases: Case[],
  toolbox?: Toolbox,
): Promise<string[]> {
  const declared = parametersOf(tool.outputSchema ?? {}).flatMap(({ path }) => path.slice(-1));
  const names =
    declared.length > 0 || !toolbox ? declared : await sampledKeys(tool, cases, toolbox);
  return [...new Set(names)]
    .filter((name) => FIELD_NAME.test(name) && !ENVELOPE.test(name))
    .slice(0, MOST_FIELDS);
}
