import { afterAll } from "vitest";
import type { Edit } from "@/lib/domain/edit";
import type { JsonObject } from "@/lib/domain/json";
import type { Source } from "@/lib/domain/source";
import type { HandlerContext } from "@/lib/domain/toolbox";
import { createToolbox } from "@/lib/handlers/toolbox";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { applyEdits } from "@/lib/schema/edits";
import { createNetworkAccess } from "@/lib/server/network/network-access";
import { compileSources } from "@/lib/sources/compile";

export const sandbox = createSandbox();
const network = createNetworkAccess({
  secrets: async () => [],
  advice: () => "",
  commandsAllowed: false,
});
afterAll(() => sandbox.close());

export function sourceOf(
  files: string | Record<string, string>,
  rest: Partial<Source> = {},
): Source {
  const named = typeof files === "string" ? { "tools.ts": files } : files;
  const list = Object.entries(named).map(([path, text]) => ({ path, text }));
  return { kind: "files", id: "main", files: list, ...rest };
}

export function compile(files: string | Record<string, string>, rest?: Partial<Source>) {
  return compileSources([sourceOf(files, rest)], sandbox);
}

/** A conversation with the source's tools, whose calls go straight to the toolbox. */
export async function converse(
  files: string | Record<string, string>,
  options = {},
  edits: Edit[] = [],
) {
  const { tools: written, problems } = await compile(files);
  const { tools } = applyEdits(written, edits);
  const toolbox = createToolbox({
    sources: [sourceOf(files)],
    sandbox,
    network,
    seed: 1,
    ...options,
  });
  const logs: string[] = [];
  const notices: string[] = [];
  function spec(id: string) {
    const found = tools.find((tool) => tool.id === id);
    if (!found) throw new Error(`No tool ${id}: ${JSON.stringify(problems)}`);
    return found;
  }
  function call(id: string, input: JsonObject = {}, more: Partial<HandlerContext> = {}) {
    return toolbox.execute(spec(id), input, {
      callId: "call-1",
      signal: new AbortController().signal,
      callTool: (inner, given) => call(inner, given as JsonObject),
      onLog: (level, text) => logs.push(`${level}: ${text}`),
      onNotice: ({ kind }) => notices.push(kind),
      ...more,
    });
  }
  const check = (id: string, input: JsonObject) => toolbox.validateInput(spec(id), input);
  return { call, check, spec, toolbox, logs, notices };
}
