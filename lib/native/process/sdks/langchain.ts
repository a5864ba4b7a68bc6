import { shownResult } from "@/lib/sandbox/vm/call-values";
import { type Candidate, hasMethod, type Members, type SdkTool } from "../native-tool";
import { asJsonSchema, converterFrom, validatorOf } from "../schemas";

type Converted = { function: { name: string; description?: string; parameters: unknown } };

const CONVERTERS = "@langchain/core/utils/function_calling";

export function isLangChainTool(value: Members): boolean {
  return hasMethod(value, "invoke") && Array.isArray(value.lc_namespace) && "schema" in value;
}

export async function langChainTool({ value, definition, file }: Candidate): Promise<SdkTool> {
  const convert = await converterFrom(CONVERTERS, "convertToOpenAITool", file);
  const { name, description = "", parameters } = (convert(value) as Converted).function;
  const converted = asJsonSchema(parameters);
  // A tool that takes one string is sent as `{ input }`.
  const takesText = converted.type === "string";
  return {
    name,
    description,
    inputSchema: takesText ? { type: "object", properties: { input: converted } } : converted,
    config: definition?.config ?? {},
    validator: takesText ? undefined : validatorOf(value.schema),
    async run({ input, data, callId, signal, context }) {
      const given = takesText ? (input as Members).input : input;
      // Given plain arguments, it returns the content without the artifact, as a model gets it.
      const returned =
        hasMethod(value, "invoke") && (await value.invoke(given, { signal, ...context }));
      return shownResult({}, { callId, data, returned });
    },
  };
}
