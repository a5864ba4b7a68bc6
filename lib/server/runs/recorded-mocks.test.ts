import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { startMockProvider } from "@/test-support/mock-provider";
import { openRecorder } from "@/test-support/recorder";

it("answers a fork's calls with what the recorded agent got for the same arguments", async () => {
  const ask = (name: string, ...cities: string[]) => ({
    calls: cities.map((city) => ({ name, arguments: { city } })),
  });
  const done = { text: "Done." };
  const again = [ask("forecast", "Oslo", "Rome"), done];
  const provider = await startMockProvider([ask("weather", "Oslo"), done, ...again, ...again]);
  onTestFinished(provider.close);
  const { url, finish, api, runs, projectId } = await openRecorder(provider.url);
  const weather = tool({
    inputSchema: z.object({ city: z.string() }),
    execute: async ({ city }) => `Snow in ${city}`,
  });
  const model = createOpenAI({ baseURL: url, apiKey: "key" }).chat("mock-small");
  await generateText({ model, tools: { weather }, prompt: "Oslo?", stopWhen: stepCountIs(2) });
  const [{ id, events }] = await finish();
  const seq = events.findIndex(({ type }) => type === "user-message");
  const edits = [{ kind: "rename", toolId: "weather", name: "forecast" } as const];
  const variant = { id: "renamed", name: "Renamed", edits };

  for (const from of [{ parent: { runId: id, seq } }, { prompt: "Oslo?", repeats: id }]) {
    const { runId } = await api.runs.start({ projectId, variant, ...from });
    const results = [];
    for await (const some of runs.follow(runId, -1, new AbortController().signal))
      results.push(...some.flatMap((event) => (event.type === "call-end" ? [event.result] : [])));
    expect(results).toMatchObject(["Snow in Oslo", { mock: true }]);
  }
});
