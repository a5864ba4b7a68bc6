// The tests' mock provider in a process of its own, so that its work is nobody's cost.
import { fork } from "node:child_process";
import { once } from "node:events";
import { type MockReply, type MockRequest, startMockProvider } from "@/test-support/mock-provider";

/** What the provider is to do travels as the prompt. */
export type Plan = { steps: number; callsAStep: number; words: number; chunkDelayMs?: number };

function reply({ prompt, results }: MockRequest): MockReply {
  const { steps, callsAStep, words, chunkDelayMs }: Plan = JSON.parse(prompt);
  const isLast = results.length >= (steps - 1) * callsAStep;
  const calls = Array.from({ length: isLast ? 0 : callsAStep }, (_, at) => ({
    name: `find_${(results.length + at) % 30}`,
    arguments: { query: `order ${results.length + at}`, limit: 10 },
  }));
  return { text: isLast ? "Finished." : "Looking ".repeat(words), calls, chunkDelayMs };
}

export async function startProvider(): Promise<string> {
  const child = fork(import.meta.filename);
  const [url] = await once(child, "message");
  child.unref();
  child.channel.unref();
  return url;
}

if (process.argv[1] === import.meta.filename) {
  process.send((await startMockProvider(reply, { checks: false })).url);
  process.on("disconnect", () => process.exit());
}
