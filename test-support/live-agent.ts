import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import type { WireFormat } from "../lib/models/providers";

export const FORMATS: WireFormat[] = ["chat", "responses", "anthropic", "gemini"];
export const SYSTEM = "You run the help desk of a shop.";

function modelOf(format: WireFormat, baseURL: string) {
  const settings = { baseURL, apiKey: "sk-of-the-agent" };
  if (format === "anthropic") return createAnthropic(settings)("claude-sonnet-4-5");
  if (format === "gemini") return createGoogleGenerativeAI(settings)("gemini-2.5-flash");
  return createOpenAI(settings)[format]("gpt-4.1");
}

/** An agent on the AI SDK, as a user would write it. Gives the tools that ran, its answer and its errors. */
export async function askAgent(
  format: WireFormat,
  baseURL: string,
  { system = SYSTEM, names = ["lookup", "refund"] } = {},
) {
  const ran: [string, unknown][] = [];
  const errors: unknown[] = [];
  const inputSchema = jsonSchema({
    type: "object",
    properties: { id: { type: "string", description: "An id" } },
    required: ["id"],
    additionalProperties: false,
  });
  const tools = names.map((name) => {
    async function execute(input: unknown) {
      ran.push([name, input]);
      return { status: "shipped", carrier: "Post" };
    }
    return [name, tool({ description: `Does a ${name}.`, inputSchema, execute })];
  });
  const result = streamText({
    model: modelOf(format, baseURL),
    system,
    prompt: "Where is order 7?",
    tools: Object.fromEntries(tools),
    stopWhen: stepCountIs(4),
    maxRetries: 0,
    onError() {},
    providerOptions: { openai: { store: false } },
  });
  let answer = "";
  try {
    for await (const part of result.fullStream) {
      if (part.type === "text-delta") answer += part.text;
      else if (part.type === "error" || part.type === "tool-error") errors.push(part.error);
    }
  } catch (error) {
    errors.push(error);
  }
  return { ran, answer, errors };
}
