import type OpenAI from "openai";
import { createRunner, failure, type GuardedResult, parametersOf } from "./guards";
import { client, limits, model, options, system } from "./settings";
import { tools } from "./tools";

const definitions = Object.entries(tools).map(([name, tool]) => ({
  type: "function" as const,
  name,
  description: tool.description,
  parameters: parametersOf(tool),
  // Without this, OpenAI turns strict mode on, and the model fills in every optional field.
  strict: tool.options?.strict ?? false,
}));

/** Prints the model's text as it arrives, and gives the items of its reply. */
async function nextItems(
  input: OpenAI.Responses.ResponseInput,
): Promise<OpenAI.Responses.ResponseOutputItem[]> {
  const stream = await client.responses.create({
    model,
    instructions: system || undefined,
    input,
    tools: definitions,
    // OpenAI stores nothing, so the reasoning comes encrypted and goes back with the conversation.
    store: false,
    include: ["reasoning.encrypted_content"],
    ...options,
    stream: true,
  });
  const items: OpenAI.Responses.ResponseOutputItem[] = [];
  for await (const event of stream) {
    if (event.type === "response.output_text.delta") process.stdout.write(event.delta);
    if (event.type === "response.output_item.done") items.push(event.item);
    if (event.type === "response.failed") throw new Error(event.response.error?.message);
    if (event.type === "error") throw new Error(event.message);
  }
  return items;
}

async function ask(prompt: string): Promise<void> {
  const run = createRunner();
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: prompt }];

  async function answer(call: OpenAI.Responses.ResponseFunctionToolCall): Promise<GuardedResult> {
    call.arguments ||= "{}";
    try {
      return run(call.name, JSON.parse(call.arguments), call.call_id);
    } catch (error) {
      // Some servers refuse a history that holds broken JSON.
      call.arguments = "{}";
      return failure("malformed-json", `The arguments are not JSON. ${error}`);
    }
  }

  for (let step = 0; step < limits.steps; step++) {
    const items = await nextItems(input);
    const calls = items.filter((item) => item.type === "function_call");
    if (calls.length === 0) return;

    // Runs the calls in parallel, then adds exactly one result for each, in call order.
    const results = await Promise.all(calls.map(answer));
    input.push(...(items as OpenAI.Responses.ResponseInput));
    for (const [index, { call_id }] of calls.entries()) {
      input.push({ type: "function_call_output", call_id, output: JSON.stringify(results[index]) });
    }
  }
  throw new Error(`No answer after ${limits.steps} steps.`);
}

const prompt = process.argv.slice(2).join(" ");
if (!prompt) throw new Error('Ask a question: npm start -- "..."');
await ask(prompt);
console.log();
