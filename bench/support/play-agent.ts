// An agent that costs little, so that what it talks to is what gets measured.
import { randomUUID } from "node:crypto";
import { request } from "undici";
import type { Plan } from "./provider";

export const KEY = `sk-${randomUUID()}`;
const RESULT = "The order was shipped on Monday, and the carrier has it now. ".repeat(8);

const tools = Array.from({ length: 30 }, (_, index) => ({
  type: "function",
  function: {
    name: `find_${index}`,
    description: `Finds records of kind ${index} by a query, and returns their fields and history.`,
    parameters: {
      type: "object",
      properties: {
        query: { type: "string", description: "What to look for" },
        limit: { type: "integer", description: "How many records to return" },
      },
      required: ["query"],
    },
  },
}));

type Target = { url: string; headers?: Record<string, string> };
type Step = { ms: number; sentBytes: number };

/** Plays one turn of Chat Completions, with a question and results that no other turn has. */
export async function playTurn(target: Target, steps: number, stream: boolean): Promise<Step[]> {
  const plan: Plan = { steps, callsAStep: 1, words: 20 };
  const turn = randomUUID();
  const messages: object[] = [
    { role: "system", content: "You look up orders." },
    { role: "user", content: JSON.stringify({ ...plan, turn }) },
  ];
  const headers = {
    "content-type": "application/json",
    authorization: `Bearer ${KEY}`,
    ...target.headers,
  };
  const played: Step[] = [];
  for (let step = 0; step < steps; step++) {
    const body = JSON.stringify({ model: "mock", stream, messages, tools });
    const began = performance.now();
    const reply = await request(`${target.url}/chat/completions`, {
      method: "POST",
      headers,
      body,
    });
    const text = await reply.body.text();
    played.push({ ms: performance.now() - began, sentBytes: body.length });
    const id = /"(call_\d+)"/.exec(text)?.[1];
    if (step === steps - 1 ? !text.includes("Finished") : !id) {
      throw new Error(`${target.url} answered ${reply.statusCode}: ${text}`);
    }
    const input = JSON.stringify({ query: `order ${step}`, limit: 10 });
    const call = {
      id,
      type: "function",
      function: { name: `find_${step % 30}`, arguments: input },
    };
    messages.push(
      { role: "assistant", content: "Looking ".repeat(plan.words), tool_calls: [call] },
      { role: "tool", tool_call_id: id, content: `${turn} ${step} ${RESULT}` },
    );
  }
  return played;
}
