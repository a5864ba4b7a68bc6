import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runDoctor } from "@/lib/server/providers/doctor";
import { command } from "@/test-support/command";
import { startAnswering, startGoogleSignIn } from "@/test-support/mock-clouds";
import { startMockProvider } from "@/test-support/mock-provider";
import { anthropicChunks } from "@/test-support/mock-provider/anthropic";
import { tempFolder } from "@/test-support/temp-folder";

const weather = (city, unit = "celsius") => ({ name: "get_weather", arguments: { city, unit } });
const statusesOf = ({ checks }) =>
  Object.fromEntries(checks.map(({ name, status }) => [name, status]));

async function serving(script, options) {
  const provider = await startMockProvider(script, options);
  onTestFinished(provider.close);
  return provider;
}

test("passes a provider that does everything, in seven calls", async () => {
  const cached = new Set();
  const provider = await serving(({ body, tools, results, prompt }) => {
    if (results.length > 0) return { text: "It is 17 degrees." };
    if (tools.length > 0) return { calls: [weather("Oslo"), weather("Lima")] };
    if (body.thinking) return { reasoning: "Hm.", text: "6" };
    if (!body.system?.[0].cache_control) return { text: `1 2 3 4 5 6 7 8 9 ${prompt}` };
    const chunks = anthropicChunks([[{ type: "text", text: "OK" }]], "end_turn");
    const field = cached.has(body.system[0].text) ? "read" : "creation";
    chunks[0].message.usage[`cache_${field}_input_tokens`] = 5000;
    cached.add(body.system[0].text);
    return { chunks };
  });
  const words = ["doctor", "--model", "anthropic:claude-haiku-4-5", "--json"];
  const { status, stdout } = await command(words, { ANTHROPIC_BASE_URL: provider.url });
  const report = JSON.parse(stdout);
  expect(report.checks.map(({ status }) => status)).toEqual(Array(7).fill("ok"));
  expect([status, report.modelCalls]).toEqual([0, 7]);
  expect(report.checks.at(-1).detail).toContain("read 5,000 of 5,100 tokens");
  expect(report.costUsd).toBeLessThan(0.01);
});

test("names a parser that leaks calls, and a strict mode that is not enforced", async () => {
  const provider = await serving(({ tools, prompt }) => {
    if (prompt.includes("kelvin")) return { calls: [weather("Oslo", "kelvin")] };
    return {
      text: tools.length > 0 ? '[TOOL_CALLS]get_weather[ARGS]{"city": "Oslo"}' : "1 2 3 4 5 6 7",
    };
  });
  const report = await runDoctor(provider.settings(), undefined, () => {});
  expect(statusesOf(report)).toMatchObject({
    Streaming: "ok",
    "Tool call": "failed",
    "Parallel calls": "skipped",
    "Strict mode": "warning",
    "Prompt cache": "warning",
  });
  expect(report.checks[1].detail).toContain("--tool-call-parser mistral");
});

test("stops at a first error, and hides what it says of the user", async () => {
  const secrets = [
    "my-own-key-123",
    "sk-proj-********abcd",
    "org-Zq81kPw0Lm3xYt7a",
    "arn:aws:iam::123456789012:user/build",
    "someone@example.com",
    "shop-prod-42",
  ];
  const message = `${secrets.join(" ").replace("shop", "projects/shop")} is not allowed.`;
  const provider = await serving(() => ({ status: 403, message: `${provider.url} ${message}` }));
  const report = await runDoctor(provider.settings(), secrets[0], () => {});
  expect([statusesOf(report), report.modelCalls]).toEqual([{ Streaming: "failed" }, 1]);
  expect(report.checks[0].detail).toMatch(/^auth: .* is not allowed\.$/);
  expect(
    [...secrets, provider.url].filter((text) => JSON.stringify(report).includes(text)),
  ).toEqual([]);
});

test("the built command signs in with an AWS profile, and with Google's credentials file", async () => {
  const { url, seen } = await startAnswering(() =>
    Response.json({ message: "No." }, { status: 403 }),
  );
  const profiles = join(tempFolder(), "credentials");
  writeFileSync(profiles, "[shop]\naws_access_key_id = AKIDSHOP\naws_secret_access_key = secret\n");
  const env = {
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
    AWS_SHARED_CREDENTIALS_FILE: profiles,
    AWS_PROFILE: "shop",
    AWS_EC2_METADATA_DISABLED: "true",
    GOOGLE_VERTEX_BASE_URL: url,
    GOOGLE_CLOUD_PROJECT: "shop",
    GOOGLE_APPLICATION_CREDENTIALS: (await startGoogleSignIn()).credentials,
    METADATA_SERVER_DETECTION: "none",
  };
  for (const model of ["bedrock:m", "vertex:m"]) {
    const { stdout, stderr, status } = await command(["doctor", "--model", model], env);
    expect([status, stdout + stderr]).toEqual([
      1,
      expect.stringMatching(/^failed +Streaming +auth: No\./),
    ]);
  }
  expect(seen.map(({ headers }) => headers.authorization)).toEqual([
    expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=AKIDSHOP\/\d+\/us-east-1\/bedrock/),
    "Bearer from-google",
  ]);
});
