import { expect, test } from "vitest";
import { grade } from "@/lib/experiments/grading/grade";
import { startAnswering } from "@/test-support/mock-clouds";
import { chatDelta } from "@/test-support/mock-provider/chat";
import { stepper } from "@/test-support/model-steps";
import { openRecorder } from "@/test-support/recorder";

const words = (count) => ({ role: "user", text: "word ".repeat(count) });
const said = { role: "assistant", parts: [{ type: "text", text: "ok" }] };
const sizeOf = (messages) =>
  messages.reduce((sum, { content }) => sum + content.split(" ").length, 0);

function streamed(fingerprint, prompt_tokens, completion_tokens = 1, finish = "stop") {
  const usage = { prompt_tokens, completion_tokens };
  const chunk = { ...chatDelta({ content: "Hi" }, finish), system_fingerprint: fingerprint, usage };
  return new Response(`data: ${JSON.stringify(chunk)}\n\n`);
}

/** Cuts as Ollama's server/prompt.go does, and answers as Ollama 0.24 was seen to. A word is a token. */
function startOllama(limit, { hasOwnApi = true } = {}) {
  return startAnswering(({ path, body }) => {
    if (path.startsWith("/api") && !hasOwnApi) return new Response("", { status: 404 });
    if (path === "/api/ps")
      return Response.json({ models: [{ name: "m:latest", context_length: limit }] });
    const kept = [...body.messages];
    if (body.truncate === false) {
      const error = "the input length exceeds the context length";
      return sizeOf(kept) > limit
        ? Response.json({ error }, { status: 400 })
        : Response.json({ done: true });
    }
    while (kept.length > 1 && sizeOf(kept) > limit) kept.shift();
    return streamed("fp_ollama", Math.min(limit, sizeOf(kept)));
  });
}

const ask = ({ url }, messages, provider = "ollama", more = {}) =>
  stepper({ provider, id: "m", baseUrl: `${url}/v1`, ...more })({ messages, tools: [] });

test.each([
  ["one long message", [words(9000)]],
  ["a message that is a little too long", [words(4100)]],
  ["a short first message that is dropped", [words(50), said, words(4060)]],
])("catches what Ollama cuts: %s", async (_, messages) => {
  for (const provider of ["ollama", "compatible"]) {
    const { error } = await ask(await startOllama(4096), messages, provider);
    expect(error).toMatchObject({ kind: "context-length", retryable: false });
    expect(error.message).toMatch(/context of 4,096 tokens.*OLLAMA_CONTEXT_LENGTH=(8192|16384) /);
  }
});

test("lets a prompt that only just fits pass, and asks no more of one that easily does", async () => {
  const ollama = await startOllama(4096);
  expect((await ask(ollama, [words(4000)])).error).toBeUndefined();
  ollama.seen.length = 0;
  expect((await ask(ollama, [words(300)])).error).toBeUndefined();
  expect(ollama.seen.map(({ path }) => path)).toEqual(["/v1/chat/completions", "/api/ps"]);
});

test("goes by the counts where a proxy offers only /v1", async () => {
  const cut = await ask(await startOllama(4096, { hasOwnApi: false }), [words(9000)]);
  expect(cut.error.message).toContain("probably 4,096 tokens");
  const whole = await ask(await startOllama(32_768, { hasOwnApi: false }), [words(9000)]);
  expect(whole.error).toBeUndefined();
});

test.each([
  ["a prompt that left no room", 4000, 96, "context-length"],
  ["the output cap", 3000, 200, undefined],
  ["a reply that never ends", 96, 4000, undefined],
])("tells llama.cpp's `length` after %s", async (_, input, output, kind) => {
  const server = await startAnswering(({ path }) =>
    path === "/props"
      ? Response.json({ default_generation_settings: { n_ctx: 4096 } })
      : streamed("b7000-abc123", input, output, "length"),
  );
  const { error } = await ask(server, [words(1)], "compatible");
  expect(error?.kind).toBe(kind);
});

test("adds the flag to llama.cpp's own refusal", async () => {
  const message =
    "request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it";
  const error = { code: 400, type: "exceed_context_size_error", message };
  const server = await startAnswering(() => Response.json({ error }, { status: 400 }));
  expect((await ask(server, [words(9000)], "llamacpp")).error.message).toContain(
    "--ctx-size 16384",
  );
});

test("says when Ollama has swallowed a call, as 0.24 does with one to an unknown tool", async () => {
  const chunk = { ...chatDelta({ content: "" }, "stop"), system_fingerprint: "fp_ollama" };
  const usage = { prompt_tokens: 9, completion_tokens: 24 };
  const server = await startAnswering(
    () => new Response(`data: ${JSON.stringify({ ...chunk, usage })}\n\n`),
  );
  expect((await ask(server, [words(1)])).quirks).toEqual(["output-withheld"]);
});

test("a trial of the user's own agent is in no rate either", async () => {
  const ollama = await startOllama(4096);
  const { post, finish } = await openRecorder(`${ollama.url}/v1`);
  const messages = [{ role: "user", content: words(4100).text }];
  expect((await post("/chat/completions", { model: "m", messages, stream: true })).text).toContain(
    "Hi",
  );
  const [run] = await finish();
  expect(
    grade({ id: "a", prompt: "", expect: [] }, { ...run, process: { isOutage: false } }),
  ).toMatchObject({
    outage: true,
    reason: expect.stringContaining("OLLAMA_CONTEXT_LENGTH"),
  });
});
