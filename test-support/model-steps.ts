import { onTestFinished } from "vitest";
import type { JsonObject } from "@/lib/domain/json";
import type { AssistantPart, CallPart, Message } from "@/lib/domain/message";
import type { Delta, ModelSettings, Provider, StepReply, StepRequest } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { createModel } from "@/lib/models/create-model";
import { type MockOptions, type Script, startMockProvider } from "./mock-provider";

export function toolNamed(name: string, properties: JsonObject = {}, required: string[] = []) {
  const inputSchema = { type: "object", properties, required };
  const place = { sourceId: "tools", file: "tools.json", line: 1, column: 1 };
  return {
    id: name,
    name,
    description: name,
    inputSchema,
    place,
    implementation: "none",
  } as ToolSpec;
}

export const TIDE = toolNamed("tide", { port: { type: "string" }, day: { type: "string" } }, [
  "port",
]);
export const QUESTION: Message = { role: "user", text: "When is high tide in Brest?" };
const TOOLS = [TIDE, toolNamed("clock")];

type Stepped = StepReply & {
  calls: CallPart[];
  quirks: string[];
  deltas: Delta[];
  sent: unknown[];
};

/** A real model, and a function that takes one step with it and gathers all that it reports. */
export function stepper(settings: ModelSettings, apiKey?: string) {
  const model = createModel(settings, { apiKey, fetch });
  return async (request: Partial<StepRequest> = {}): Promise<Stepped> => {
    const deltas: Delta[] = [];
    const sent: unknown[] = [];
    const reply = await model.step({
      system: "",
      messages: [QUESTION],
      tools: TOOLS,
      toolChoice: "auto",
      signal: new AbortController().signal,
      onRequest: (body) => sent.push(structuredClone(body)),
      onDelta: (delta) => deltas.push(delta),
      ...request,
    });
    const calls = reply.parts.filter((part) => part.type === "call");
    return { ...reply, calls, quirks: reply.notices.map(({ kind }) => kind), deltas, sent };
  };
}

/** A mock provider that lasts for the test, with a model pointed at it. */
export async function mockedModel(
  provider: Provider,
  script: Script,
  settings: Partial<ModelSettings> = {},
  options: MockOptions = {},
) {
  const mock = await startMockProvider(script, options);
  onTestFinished(mock.close);
  return { mock, step: stepper(mock.settings(provider, settings), options.apiKey) };
}

/** The conversation once the reply's calls are answered, as it comes back out of the database. */
export function answered({ parts }: { parts: AssistantPart[] }, before = [QUESTION]): Message[] {
  const results = parts
    .filter((part) => part.type === "call")
    .map(({ id, name }, index) => ({
      callId: id,
      name,
      isError: false,
      content: { height: index },
    }));
  const turn = [
    { role: "assistant", parts },
    { role: "tool", results },
  ];
  return JSON.parse(JSON.stringify([...before, ...turn]));
}
