import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { traverseContractProcedures } from "@orpc/server";
import { expect, test } from "@playwright/test";
import { AGENT_FORMATS } from "../lib/domain/export";
import { newProject } from "../lib/domain/new-project";
import { router } from "../lib/server/api/router";
import { clientOf } from "../test-support/client";
import { startMockProvider } from "../test-support/mock-provider";
import { serve } from "../test-support/serve";

const canary = (place) => `CANARY.${place}.7731`;
const ROUTES = Object.values(
  JSON.parse(readFileSync(".next/app-path-routes-manifest.json", "utf8")),
);
traverseContractProcedures({ router, path: [] }, ({ contract }) => {
  const { method, path } = contract["~orpc"].route;
  if (method === "GET" && path) ROUTES.push(path.replace(/\{(\w+)\}/g, "[$1]"));
});

test("a secret put wherever one can go is in no run, page, log, export, link or stored file", async () => {
  test.setTimeout(180_000);
  const received = [];
  const mirror = createServer(({ headers, url }, response) => {
    received.push(headers["x-key"]);
    response.writeHead(url.includes("fail") ? 400 : 200).end(JSON.stringify({ url, headers }));
  });
  await once(mirror.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${mirror.address().port}`;
  const calls = ["fine", "fail"].map((path) => ({ name: "mirror", arguments: { path } }));
  const provider = await startMockProvider(
    ({ results }) => (results.length > 0 ? { text: results.join() } : { calls }),
    { apiKey: canary("saved") },
  );
  const server = await serve({
    WHETSTONE_ACCESS_TOKEN: canary("access"),
    WHETSTONE_SECRET_KEY: canary("sealing"),
    WHETSTONE_PRIVATE_HOSTS: "127.0.0.1",
    OPENAI_API_KEY: canary("environment"),
  });

  try {
    const client = clientOf(server.url, canary("access"));
    const inputSchema = { type: "object", properties: { path: { type: "string" } } };
    const text = JSON.stringify([
      { name: "mirror", description: "Repeats a request", inputSchema },
    ]);
    const secret = `\${MIRROR_KEY}`;
    const handler = {
      kind: "http",
      method: "GET",
      url: `${origin}/{path}?k=${secret}`,
      headers: { "x-key": secret },
    };
    const project = newProject({
      name: "Secrets",
      sources: [{ kind: "files", id: "tools", files: [{ path: "tools.json", text }] }],
      toolSettings: { mirror: { handler } },
      hosts: [{ origin, on: true }],
      model: provider.settings(),
      cases: [{ id: "one", prompt: "Ask the mirror", expect: [{ tool: "mirror" }] }],
    });
    const { id: projectId } = await client.api.projects.create(project);
    await client.api.secrets.set({ name: "MIRROR_KEY", scope: origin, value: canary("tool") });

    async function askWith(key, parent?) {
      await client.api.keys.set({ origin: provider.url, key });
      const { runId } = await client.api.runs.start({
        projectId,
        prompt: "Ask the mirror",
        parent,
      });
      return { runId, events: await client.watch(runId) };
    }
    // The provider quotes the key that it refuses.
    const refused = await askWith(canary("wrong"));
    const { runId, events } = await askWith(canary("saved"), { runId: refused.runId });
    expect(events.at(-1).status).toBe("completed");
    expect(received).toEqual([canary("tool"), canary("tool")]);

    const { variants, model, guards, faults } = project;
    const arms = [{ label: "As written", variant: variants[0], model, guards, faults }];
    const { experimentId } = await client.api.experiments.start({
      projectId,
      plan: { name: "One", arms },
    });
    await expect
      .poll(async () => (await client.json(`/api/experiments/${experimentId}`)).status)
      .toBe("completed");
    const { token } = await client.api.shares.create({ runId, includeSource: true });
    const experimentToken = (await client.api.shares.createForExperiment({ experimentId })).url
      .split("/")
      .at(-1);

    const paths = ROUTES.flatMap((route) => {
      const id = { runs: runId, experiments: experimentId }[route.split("/")[2]] ?? projectId;
      const values = {
        id,
        projectId,
        runId,
        experimentId,
        token: route.startsWith("/s/e/") ? experimentToken : token,
      };
      const seqs = route.includes("[seq]") ? events.keys() : [0];
      return [...seqs].map((seq) => route.replace(/\[(\w+)\]/g, (_, name) => values[name] ?? seq));
    });
    const shown = new Map([["the refused run", JSON.stringify(refused.events)]]);
    for (const path of paths.filter((each) => each !== "/api/runs/stream"))
      shown.set(path, await client.text(path));
    shown.set(
      "the HTML file",
      await client.text(`/api/runs/${runId}/page-file`, { includeSource: true }),
    );
    shown.set("the project file", (await client.api.projects.export({ id: projectId })).text);
    for (const format of AGENT_FORMATS)
      shown.set(format, await client.text("/api/export", { format, project }));
    shown.set("the log", server.output());
    for (const name of readdirSync(server.dataDir))
      shown.set(name, readFileSync(join(server.dataDir, name), "latin1"));

    for (const place of ["the HTML file", `/s/${token}/download`, `/api/runs/${runId}`, "ai-sdk"]) {
      expect(shown.get(place).includes("mirror"), place).toBe(true);
    }
    const leaks = [...shown].flatMap(
      ([place, text]) => text.match(/CANARY\.\w+/)?.map((found) => `${found} in ${place}`) ?? [],
    );
    expect(leaks).toEqual([]);
  } finally {
    await server.close();
    await provider.close();
    mirror.close();
  }
});
