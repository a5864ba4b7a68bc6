import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import { createRunner, parametersOf } from "./guards";
import { limits, model, providerOptions, providerTools, system } from "./settings";
import { tools } from "./tools";

const prompt = process.argv.slice(2).join(" ");
if (!prompt) throw new Error('Ask a question: npm start -- "..."');

const run = createRunner();

// The SDK runs a step's calls in parallel, and itself answers bad JSON and unknown names with errors.
const result = streamText({
  model,
  providerOptions,
  system: system || undefined,
  prompt,
  stopWhen: stepCountIs(limits.steps),
  tools: Object.fromEntries([
    ...Object.entries(providerTools),
    ...Object.entries(tools).map(([name, definition]) => [
      name,
      tool({
        description: definition.description,
        inputSchema: jsonSchema(parametersOf(definition)),
        // Without this, OpenAI turns strict mode on, and the model fills in every optional field.
        strict: /^(openai|azure)\./.test(model.provider) ? false : undefined,
        ...(definition.options as object),
        execute: (input, { toolCallId }) => run(name, input, toolCallId),
      }),
    ]),
  ]),
});

for await (const part of result.fullStream) {
  if (part.type === "text-delta") process.stdout.write(part.text);
  if (part.type === "error") process.exit(1); // The SDK has printed it.
}
if ((await result.toolCalls).length > 0) throw new Error(`No answer after ${limits.steps} steps.`);
console.log();
