import type { JsonObject } from "@/lib/domain/json";
import type { WireFormat } from "@/lib/models/providers";
import { listAt } from "@/lib/utils/json";

/** Where one API keeps things in a request, as paths for `findFields`. */
type RequestLayout = {
  /** The names of the tools that the model must choose from. */
  chosenNames: string[];
  /** The names of tools in the history's calls and results. */
  historyNames: string[];
  /** Each tool result in the history, with the keys of its content and of its call's id. */
  results: { path: string; contentKey: string; idKey: string };
  systemTexts: string[];
  addSystem: (body: JsonObject, text: string) => void;
};

const systemTextsIn = (list: string): string[] => [
  `${list}.*.role=system|developer.content`,
  `${list}.*.role=system|developer.content.*.text`,
];

export const REQUEST_LAYOUTS: Record<WireFormat, RequestLayout> = {
  chat: {
    chosenNames: [
      "tool_choice.function.name",
      "tool_choice.allowed_tools.tools.*.function.name",
      "function_call.name",
    ],
    historyNames: [
      "messages.*.tool_calls.*.function.name",
      "messages.*.function_call.name",
      "messages.*.role=tool|function.name",
    ],
    results: {
      path: "messages.*.role=tool|function",
      contentKey: "content",
      idKey: "tool_call_id",
    },
    systemTexts: systemTextsIn("messages"),
    addSystem(body, content) {
      body.messages = [{ role: "system", content }, ...listAt(body, "messages")];
    },
  },
  responses: {
    chosenNames: [
      "tool_choice.type=function|custom.name",
      "tool_choice.tools.*.type=function|custom.name",
    ],
    historyNames: ["input.*.type=function_call|function_call_output|custom_tool_call.name"],
    results: { path: "input.*.type=function_call_output", contentKey: "output", idKey: "call_id" },
    systemTexts: ["instructions", ...systemTextsIn("input")],
    addSystem(body, text) {
      body.instructions = text;
    },
  },
  anthropic: {
    chosenNames: ["tool_choice.name"],
    historyNames: [
      "messages.*.content.*.type=tool_use.name",
      "messages.*.content.*.content.*.type=tool_reference.tool_name",
      "messages.*.content.*.content.tool_references.*.tool_name",
    ],
    results: {
      path: "messages.*.content.*.type=tool_result",
      contentKey: "content",
      idKey: "tool_use_id",
    },
    systemTexts: ["system", "system.*.text"],
    addSystem(body, text) {
      body.system = text;
    },
  },
  gemini: {
    chosenNames: ["toolConfig.functionCallingConfig.allowedFunctionNames.*"],
    historyNames: [
      "contents.*.parts.*.functionCall.name",
      "contents.*.parts.*.functionResponse.name",
    ],
    results: { path: "contents.*.parts.*.functionResponse", contentKey: "response", idKey: "id" },
    systemTexts: ["systemInstruction.parts.*.text", "systemInstruction.parts.text"],
    addSystem(body, text) {
      body.systemInstruction = { parts: [{ text }] };
    },
  },
};
