import { describe, expect, it } from "vitest";
import { HARDENED, NAIVE } from "@/lib/domain/guard-presets";
import { grade } from "@/lib/experiments/grading/grade";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import { answered, mockedModel } from "@/test-support/model-steps";
import { openShop } from "@/test-support/whetstone";

const refused = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });
const groq = (message, generation) =>
  refused(400, message, { code: "tool_use_failed", failed_generation: generation });
const finished = (choice) => ({ chunks: [{ choices: [{ index: 0, delta: {}, ...choice }] }] });
const OLLAMA = refused(500, `error parsing tool call: raw='{"port":Oban}', err=invalid character`);

// biome-ignore format: a table
it.each([
  ["Ollama's JSON parser", "ollama", OLLAMA, "(unnamed)", '{"port":Oban}'],
  ["Ollama's XML parser", "ollama", { chunks: [{ error: "XML syntax error on line 3: unexpected EOF" }] }, "(unnamed)", ""],
  ["Groq's parser", "compatible", groq("Failed to call a function.", '<function=tide{"port"'), "tide", '<function=tide{"port"'],
  ["Groq's schema check", "compatible", groq("It does not match.", '{"name":"tide","arguments":{"port":7}}'), "tide", '{"port":7}'],
  ["Groq's name check", "compatible", groq("attempted to call tool 'tides' which was not in request.tools"), "tides", ""],
  ["llama-server", "llamacpp", refused(500, 'Failed to parse input at pos 12: <tool_call>clock{'), "clock", "<tool_call>clock{"],
  ["Gemini", "google", { chunks: [{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL", finishMessage: "Malformed function call: default_api.tide(port=" }] }] }, "tide", "default_api.tide(port="],
  ["Gemini through OpenRouter", "openrouter", finished({ finish_reason: "error", native_finish_reason: "MALFORMED_FUNCTION_CALL" }), "(unnamed)", ""],
  ["Bedrock through a gateway", "compatible", finished({ finish_reason: "malformed_tool_use" }), "(unnamed)", ""],
])("an error from %s is the model's call, and the conversation goes on", async (_, provider, error, name, written) => {
  const { step } = await mockedModel(provider, [error, { text: "At noon." }], { id: "gemini-3-pro" }, { apiKey: "a-test-key" });
  const reply = await step();
  expect(reply.error).toBeUndefined();
  expect(reply.calls).toMatchObject([{ name, arguments: written, rejected: expect.any(String) }]);
  expect(await step({ messages: answered(reply) })).toMatchObject({ finish: "stop" });
});

it.each([
  refused(500, "llama runner process has terminated"),
  refused(400, "Failed to parse the request body"),
  refused(400, "Invalid schema for function 'tide'"),
  refused(429, "Too many requests after a malformed function call"),
])("$body.error.message stays an error", async (error) => {
  const { step } = await mockedModel("compatible", [error]);
  expect(await step()).toMatchObject({ calls: [], error: { status: error.status } });
});

it("an answer where a call was required is an answer, and is not asked for again", async () => {
  const error = groq("Tool choice is required, but model did not call a tool", "At noon.");
  const { step } = await mockedModel("compatible", [error]);
  const reply = await step({ toolChoice: "required" });
  expect(reply).toMatchObject({ finish: "stop", parts: [{ type: "text", text: "At noon." }] });
});

describe.each([
  ["Hardened", HARDENED],
  ["Naive", NAIVE],
])("under %s", (_, guards) => {
  async function graded(script) {
    const shop = await openShop(script, { guards });
    const run = await shop.ask("Count my visit.");
    const test = { id: "c", prompt: "", expect: [{ tool: "count_visit" }] };
    const stored = await shop.runs.get(run.runId);
    return { ...run, shop, grade: grade(test, { ...stored, events: run.events }) };
  }

  it("it fails the first try, and the model may recover", async () => {
    const run = await graded([OLLAMA, { calls: [{ name: "count_visit" }] }, { text: "Done." }]);
    expect(run.calls.map(({ outcome }) => outcome)).toEqual(["malformed-json", "ok"]);
    expect(run.grade).toMatchObject({ firstTry: false, failure: "malformed-arguments" });
    expect(run.shop.provider.requests[1].results[0]).toContain("invalid character");
    const { calls } = await run.shop.api.insights.log({
      projectId: run.shop.projectId,
      outcome: "malformed-json",
    });
    expect(calls).toHaveLength(1);
  });

  it("three in a row end the run, which is no outage", async () => {
    const run = await graded(() => OLLAMA);
    expect(run).toMatchObject({ status: "limit", reason: expect.stringContaining("malformed") });
    expect(run.calls.map(({ outcome }) => outcome)).toEqual(Array(3).fill("malformed-json"));
    expect(run.shop.provider.requests).toHaveLength(3);
    expect(run.grade.failure).toBe("malformed-arguments");
    expect(run.grade.outage).toBeUndefined();
    expect(diagnose([run.events])[0]).toMatchObject([
      { message: "The model wrote a call that its provider could not read 3 times." },
    ]);
  });
});
