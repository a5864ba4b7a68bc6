import { shownResult } from "@/lib/sandbox/vm/call-values";
import { stringifyJson } from "@/lib/utils/json";
import { userPackage } from "../loader";
import {
  type Callable,
  type Candidate,
  hasMethod,
  type Members,
  type SdkTool,
} from "../native-tool";
import { asJsonSchema } from "../schemas";

type Sdk = { RunContext: new (context: unknown) => unknown };

/** The SDK catches what a tool throws, and gives the model a text that starts so. */
const CAUGHT = "An error occurred while running the tool. Please try again.";

export function isOpenAiAgentsTool(value: Members): boolean {
  return value.type === "function" && hasMethod(value, "invoke") && "parameters" in value;
}

/** It has no validator, because the SDK sends a stricter schema than the one that it was given. */
export async function openAiAgentsTool({ value, definition, file }: Candidate): Promise<SdkTool> {
  return {
    name: String(value.name),
    description: String(value.description ?? ""),
    inputSchema: asJsonSchema(value.parameters),
    config: { ...definition?.config, strict: value.strict },
    async run({ input, data, callId, signal, context }) {
      const sdk =
        (await userPackage<Sdk>("@openai/agents", file)) ??
        (await userPackage<Sdk>("@openai/agents-core", file));
      const text = stringifyJson(input);
      const toolCall = { type: "function_call", callId, name: value.name, arguments: text };
      const runContext = sdk ? new sdk.RunContext(context) : { context };
      const returned = await (value.invoke as Callable)(runContext, text, { toolCall, signal });
      if (typeof returned === "string" && returned.startsWith(CAUGHT)) throw new Error(returned);
      return shownResult({}, { callId, data, returned });
    },
  };
}
