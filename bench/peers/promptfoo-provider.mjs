// promptfoo's own providers stop at the first call, so a whole run needs a custom one around the AI SDK.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs } from "ai";
import * as exported from "./tools.mjs";

const tools = { ...exported };

export default class Agent {
  constructor({ config }) {
    this.model = createOpenAICompatible({ name: "mock", baseURL: config.url })("mock");
  }

  id() {
    return "agent";
  }

  async callApi(prompt) {
    const { text } = await generateText({
      model: this.model,
      tools,
      prompt,
      stopWhen: stepCountIs(10),
    });
    return { output: text };
  }
}
