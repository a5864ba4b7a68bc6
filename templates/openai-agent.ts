import type OpenAI from "openai";
import { createRunner, failure, type GuardedResult, parametersOf } from "./guards";
import { client, limits, model, options, system } from "./settings";
import { tools } from "./tools";

const definitions = Object.entries(tools).map(([name, tool]) => ({
  type: "function" as const,
  function: {
    name,
    description: tool.description,
    parameters: parametersOf(tool),
    strict: tool.options?.strict,
  },
}));

async function ask(prompt: string): Promise<void> {
  const run = createRunner();
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: prompt }];
  if (system) messages.unshift({ role: "system", content: system });

  async function answer(
    call: OpenAI.ChatCompletionMessageFunctionToolCall,
  ): Promise<GuardedResult> {
    call.function.arguments ||= "{}";
    try {
      return run(call.function.name, JSON.parse(call.function.arguments), call.id);
    } catch (error) {
      // Some servers refuse a history that holds broken JSON.
      call.function.arguments = "{}";
      return failure("malformed-json", `The arguments are not JSON. ${error}`);
    }
  }

  for (let step = 0; step < limits.steps; step++) {
    const { content, tool_calls } = await client.chat.completions
      .stream({ model, messages, tools: definitions, ...options })
      .on("content", (text) => process.stdout.write(text))
      .finalMessage();
    const calls = tool_calls?.filter((call) => call.type === "function") ?? [];
    if (calls.length === 0) return;

    // Runs the calls in parallel, then adds exactly one result for each, in call order.
    const results = await Promise.all(calls.map(answer));
    messages.push({ role: "assistant", content, tool_calls: calls });
    for (const [index, { id }] of calls.entries()) {
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(results[index]) });
    }
  }
  throw new Error(`No answer after ${limits.steps} steps.`);
}

const prompt = process.argv.slice(2).join(" ");
if (!prompt) throw new Error('Ask a question: npm start -- "..."');
await ask(prompt);
console.log();
