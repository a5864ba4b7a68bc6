import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startHttpServer } from "@/test-support/http-server";
import { openRecorder } from "@/test-support/recorder";
import { redirectAgent } from "./agent-environment";

function folderWith(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-agent-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

const withSlash = (base: string) => (base.endsWith("/") ? base : `${base}/`);
const CLIENTS: [string, (base: string) => string][] = [
  ["/v1/", (base) => `${base}chat/completions`],
  ["/", (base) => `${base}openai/deployments/d/chat/completions`],
  ["/api/v1/", (base) => new URL("chat/completions", base).href],
  ["/v1", (base) => `${base.endsWith("/v1") ? base : `${base}/v1`}/chat/completions`],
  ["/v1", (base) => `${base.replace(/\/v1$/, "")}/api/tags`],
  ["/v1/messages", (base) => (base.endsWith("/v1/messages") ? base : `${base}/v1/messages`)],
  ["", (base) => `${withSlash(base)}v1/messages`],
  ["", (base) => base],
];

it("gets the provider the same path as without the recorder, however a client builds it", async () => {
  const provider = await startHttpServer((_, out) => out.end());
  onTestFinished(provider.close);
  const { recorder, projectId } = await openRecorder(provider.origin);
  for (const [path, addressFrom] of CLIENTS) {
    const OPENAI_BASE_URL = provider.origin + path;
    const { upstreams, environmentFor } = redirectAgent({ OPENAI_BASE_URL }, folderWith());
    const session = await recorder.open({ projectId, upstreams });
    for (const base of [OPENAI_BASE_URL, environmentFor(session.url).OPENAI_BASE_URL]) {
      expect((await fetch(addressFrom(base as string))).status).toBe(200);
    }
    await session.close();
    const [direct, recorded] = provider.requests.slice(-2);
    expect(recorded.url).toBe(direct.url);
  }
});

it("forwards to the base URL in .env.local, so that its key goes to no other provider", () => {
  const folder = folderWith({
    ".env": "OPENAI_BASE_URL=http://127.0.0.1:1\nANTHROPIC_BASE_URL=http://127.0.0.1:2",
    ".env.local": "OPENAI_BASE_URL=http://127.0.0.1:3",
  });
  const { upstreams } = redirectAgent({}, folder);
  expect(upstreams.get("openai_base_url")?.port).toBe("3");
  expect(upstreams.get("anthropic_base_url")?.port).toBe("2");
});
