import { createHash, createHmac } from "node:crypto";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { SignatureV4 } from "@smithy/signature-v4";
import OpenAI from "openai";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { endpointOf } from "@/lib/models/providers";
import {
  awsEventStream,
  converseCall,
  startAnswering,
  startGateway,
  startGoogleSignIn,
} from "@/test-support/mock-clouds";
import { answered, QUESTION, TIDE } from "@/test-support/model-steps";
import { openModel } from "../providers/open-model";
import { environmentAddress } from "./environment-addresses";
import { accessFor, environmentKeys } from "./environment-keys";

// No credential chain may look beyond the static credentials that a test gives it.
beforeEach(() => {
  for (const name of Object.keys(process.env)) {
    if (/^(AWS|GOOGLE|GEMINI|OPENAI|ANTHROPIC)_/.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
  vi.stubEnv("METADATA_SERVER_DETECTION", "none");
});
afterEach(() => vi.unstubAllEnvs());

const accessIn = (environment, settings) =>
  accessFor({ id: "m", ...settings }, environment, environmentKeys(environment));

/** Sets the variables, and gives a function that takes a step as a server would. */
function stepIn(environment, settings) {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  const model = openModel(settings, accessIn(environment, settings));
  const quiet = { signal: new AbortController().signal, onRequest() {}, onDelta() {} };
  return (messages = [QUESTION]) =>
    model.step({ system: "", messages, tools: [TIDE], toolChoice: "auto", ...quiet });
}

const CREDENTIALS = [
  "authorization",
  "x-api-key",
  "x-goog-api-key",
  "openai-organization",
  "openai-project",
];
const sentTo = ({ path, headers }) => [path, ...CREDENTIALS.map((name) => headers[name])];
const messages = [{ role: "user", content: "Hi" }];
const askAnthropic = () => new Anthropic().messages.create({ model: "m", max_tokens: 9, messages });
const askGemini = () =>
  new GoogleGenAI({}).models.generateContentStream({ model: "m", contents: "Hi" });

test.each([
  [
    "openai",
    (url) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: "key-one",
      OPENAI_ORG_ID: "org",
      OPENAI_PROJECT_ID: "project",
    }),
    () => new OpenAI().responses.create({ model: "m", input: "Hi" }),
  ],
  ["anthropic", (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "key-one" }), askAnthropic],
  ["google", (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "key-one" }), askGemini],
  [
    "google",
    (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "key-one",
      GOOGLE_API_KEY: "key-two",
    }),
    askGemini,
  ],
  [
    "anthropic",
    (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: "a-token" }),
    askAnthropic,
  ],
])(
  "%s goes where its own SDK does, with the same credentials (%#)",
  async (provider, variables, askWithSdk) => {
    const { url, seen } = await startAnswering(() => Response.json({}, { status: 400 }));
    await stepIn(variables(url), { provider, id: "m" })();
    await askWithSdk().catch(() => {});
    expect(sentTo(seen[0]).slice(1).some(Boolean)).toBe(true);
    // Anthropic takes a key in either header. Its SDK uses this one, and the AI SDK the other.
    const { "x-api-key": key, ...headers } = seen[0].headers;
    if (key) headers.authorization = `Bearer ${key}`;
    expect(sentTo({ ...seen[0], headers })).toEqual(sentTo(seen[1]));
  },
);

test("a key goes only to the origin that the environment gives its provider", () => {
  const environment = { OPENAI_BASE_URL: "https://gateway.example/v1", OPENAI_API_KEY: "key" };
  const keyFor = (baseUrl) => accessIn(environment, { provider: "openai", baseUrl }).apiKey;
  expect([undefined, "https://api.openai.com/v1"].map(keyFor)).toEqual(["key", undefined]);
});

test("each provider behind one gateway gets its own key", () => {
  const url = "https://gateway.example";
  const environment = {
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: "a",
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "b",
  };
  expect(accessIn(environment, { provider: "anthropic" }).apiKey).toBe("b");
});

// Ollama's envconfig/config.go, and the default addresses of the AI SDK's three cloud providers.
test.each([
  ["ollama", { OLLAMA_HOST: "0.0.0.0" }, "http://127.0.0.1:11434/v1"],
  ["ollama", { OLLAMA_HOST: "gpu-box:8000" }, "http://gpu-box:8000/v1"],
  ["ollama", { OLLAMA_HOST: "https://llm.example/" }, "https://llm.example/v1"],
  ["azure", { AZURE_RESOURCE_NAME: "shop" }, "https://shop.openai.azure.com/openai/v1"],
  ["bedrock", { AWS_REGION: "eu-west-1" }, "https://bedrock-runtime.eu-west-1.amazonaws.com"],
  [
    "vertex",
    { GOOGLE_CLOUD_PROJECT: "p", GOOGLE_CLOUD_LOCATION: "us-east5" },
    "https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5",
  ],
])("%s with %j is at %s", (provider, environment, expected) => {
  const baseUrl = environmentAddress(provider, environment);
  expect(endpointOf({ provider, id: "m", baseUrl })).toBe(expected);
});

test.each([
  ["bedrock", "https://bedrock-runtime.us-gov-west-1.amazonaws.com", true],
  ["bedrock", "https://bedrock-runtime.s3.amazonaws.com", false],
  ["bedrock", "https://bedrock-runtime.s3-us-west-2.amazonaws.com", false],
  ["bedrock", "https://bedrock-runtime.us-east-1.amazonaws.com.example", false],
  ["vertex", "https://europe-west1-aiplatform.googleapis.com/v1/projects/p", true],
  ["vertex", "https://storage.googleapis.com/v1/projects/p", false],
  ["compatible", "https://aiplatform.googleapis.com/v1", false],
])("a cloud's credentials for %s at %s: %s", (provider, baseUrl, isSigned) => {
  expect(accessIn({}, { provider, baseUrl }).sign !== undefined).toBe(isSigned);
});

// The paths and the header are those of AzureOpenAI in OpenAI's SDK, and of Azure's v1 API.
test.each([
  ["", "/openai/v1/responses"],
  [
    "/openai/responses?api-version=2025-04-01-preview",
    "/openai/responses?api-version=2025-04-01-preview",
  ],
  [
    "/openai/deployments/shop/chat/completions?api-version=2024-10-21",
    "/openai/deployments/shop/chat/completions?api-version=2024-10-21",
  ],
])("Azure at %j gets its key, and its reasoning back", async (path, expected) => {
  const { url, seen } = await startGateway([
    { reasoning: "Hm.", calls: [{ name: "tide" }] },
    { text: "Noon." },
  ]);
  const environment = { AZURE_OPENAI_ENDPOINT: url + path, AZURE_OPENAI_API_KEY: "key-one" };
  const step = stepIn(environment, { provider: "azure", id: "shop", reasoning: "low" });
  const first = await step();
  expect(seen[0]).toMatchObject({ path: expected, headers: { "api-key": "key-one" } });
  if (path.includes("deployments")) return;
  expect((await step(answered(first))).finish).toBe("stop");
  expect(seen[1].text).toContain('encrypted_content":');
});

test("Vertex AI gets the token that Google's library obtains, for Gemini and for Claude", async () => {
  const { credentials, tokens } = await startGoogleSignIn();
  const { url, seen } = await startGateway(({ results }) =>
    results.length > 0 ? { text: "Noon." } : { reasoning: "Hm.", calls: [{ name: "tide" }] },
  );
  const environment = {
    GOOGLE_APPLICATION_CREDENTIALS: credentials,
    GOOGLE_VERTEX_BASE_URL: url,
    GOOGLE_CLOUD_PROJECT: "shop",
  };
  for (const id of ["gemini-3.5-flash", "claude-haiku-5-5"]) {
    const step = stepIn(environment, { provider: "vertex", id });
    expect(await step(answered(await step()))).toMatchObject({ finish: "stop", notices: [] });
  }
  const publishers = "/v1/projects/shop/locations/global/publishers";
  expect([seen[0], seen[2]].map(sentTo).map((sent) => sent.filter(Boolean))).toEqual([
    [
      `${publishers}/google/models/gemini-3.5-flash:streamGenerateContent?alt=sse`,
      "Bearer from-google",
    ],
    [`${publishers}/anthropic/models/claude-haiku-5-5:streamRawPredict`, "Bearer from-google"],
  ]);
  expect(tokens.seen).toHaveLength(1);
});

describe("Bedrock", () => {
  const credentials = {
    accessKeyId: "AKIDTEST",
    secretAccessKey: "secret",
    sessionToken: "session-token",
  };
  const settings = { provider: "bedrock", id: "us.anthropic.claude-haiku-4-5-20251001-v1:0" };
  const stepAt = (url, more = {}) =>
    stepIn(
      {
        AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
        AWS_REGION: "eu-west-1",
        AWS_ACCESS_KEY_ID: credentials.accessKeyId,
        AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
        AWS_SESSION_TOKEN: credentials.sessionToken,
        ...more,
      },
      settings,
    );

  test("is asked at the path that AWS's SDK uses, and its reply is read as that SDK reads it", async () => {
    const events = converseCall('{"port":1234567890123456789}');
    const { url, seen } = await startAnswering(() => awsEventStream(events));
    const step = stepAt(url);
    const reply = await step();
    expect(reply.parts).toMatchObject([
      { type: "reasoning", text: "Hm." },
      { type: "text", text: "Looking." },
      { type: "call", name: "tide", arguments: '{"port":1234567890123456789}' },
    ]);
    expect(reply.usage).toMatchObject({
      inputTokens: 1000,
      cachedTokens: 900,
      cacheWriteTokens: 90,
    });
    await step(answered(reply));
    expect(seen[1].text).toContain('"signature":"signed"');
    expect(seen[1].text).toContain('"port":1234567890123456789');

    const client = new BedrockRuntimeClient({
      credentials,
      requestHandler: new NodeHttpHandler(),
      defaultsMode: "standard",
      endpoint: url,
    });
    const { stream } = await client.send(new ConverseStreamCommand({ modelId: settings.id }));
    const read = [];
    for await (const event of stream) read.push(event);
    expect(read).toEqual(events);
    expect(seen[0].path).toBe(seen[2].path);
  });

  test("gets the signature that AWS's own signer gives", async () => {
    const { url, seen } = await startAnswering(() => awsEventStream(converseCall("{}")));
    await stepAt(url)();
    const [{ path, headers, text }] = seen;
    class Sha256 {
      constructor(key) {
        this.hash = key ? createHmac("sha256", key) : createHash("sha256");
      }
      update = (data) => this.hash.update(data);
      digest = async () => this.hash.digest();
    }
    const signer = new SignatureV4({
      credentials,
      region: "eu-west-1",
      service: "bedrock",
      sha256: Sha256,
      applyChecksum: false,
    });
    const signingDate = new Date(
      headers["x-amz-date"].replace(/(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:"),
    );
    const request = { method: "POST", path, headers: { host: headers.host }, body: text };
    expect(headers.authorization).toBe(
      (await signer.sign(request, { signingDate })).headers.authorization,
    );
  });

  test("prefers an API key", async () => {
    const { url, seen } = await startAnswering(() => awsEventStream(converseCall("{}")));
    await stepAt(url, { AWS_BEARER_TOKEN_BEDROCK: "key-one" })();
    expect(seen[0].headers.authorization).toBe("Bearer key-one");
  });

  test.each([
    [
      () => awsEventStream([{ throttlingException: { message: "Slow down." } }]),
      { error: { kind: "rate-limit", message: "Slow down." } },
    ],
    [() => awsEventStream(converseCall("{}").slice(0, 5)), { error: { kind: "interrupted" } }],
    [
      () => awsEventStream(converseCall("{", "malformed_tool_use")),
      { finish: "tool-calls", parts: [{}, {}, { rejected: expect.any(String) }] },
    ],
    [
      () => Response.json({ message: "Signed: session-token" }, { status: 403 }),
      { error: { kind: "auth", message: "Signed: [key hidden]" } },
    ],
  ])("names a failure (%#)", async (answer, expected) => {
    expect(await stepAt((await startAnswering(answer)).url)()).toMatchObject(expected);
  });
});
