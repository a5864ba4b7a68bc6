import { expect, it } from "vitest";
import { stepper } from "@/test-support/model-steps";
import { serveForTest } from "@/test-support/real-tools";

const STREAM = 'data: {"choices":[{"delta":{"content":"Café"},"finish_reason":"stop"}]}\n\n';

async function stepOn(bytes) {
  const { origin } = await serveForTest((_, response) => response.end(bytes));
  return stepper({ provider: "compatible", id: "any", baseUrl: origin })();
}

it("reads a stream that starts with a byte order mark", async () => {
  expect((await stepOn(Buffer.from(`\uFEFF${STREAM}`))).parts).toMatchObject([{ text: "Café" }]);
});

it("fails on a stream that is not UTF-8", async () => {
  expect((await stepOn(Buffer.from(STREAM, "latin1"))).error.message).toMatch(/not UTF-8/);
});
