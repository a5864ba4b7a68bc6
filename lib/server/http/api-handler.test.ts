import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { apiAt, readStream } from "@/test-support/client";
import { openWhetstone } from "@/test-support/whetstone";
import { writeProjectFile } from "../projects/project-file";
import { withApi } from "./api-handler";

async function start() {
  const handler = withApi(await openWhetstone(), async (_, response) => void response.end("page"));
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, api: apiAt(url) };
}

test("an operation answers alike over RPC and at its own address", async () => {
  const { url, api } = await start();
  const response = await fetch(`${url}/api/projects`);
  expect(response.headers.get("cache-control")).toBe("no-store");
  const projects = await response.json();
  expect(projects).toHaveLength(1);
  expect(await api.projects.list()).toEqual(projects);
  expect(await (await fetch(`${url}/settings`)).text()).toBe("page");
});

test("input that does not fit is refused with the field's name", async () => {
  const { api } = await start();
  await expect(api.localModels.progress({ id: 7 })).rejects.toThrow(
    "The request is not valid. id: Invalid input: expected string, received number.",
  );
});

test("a file is taken as it stands, whatever content type curl gives it", async () => {
  const { url, api } = await start();
  const post = (body: string) =>
    fetch(`${url}/api/import`, {
      method: "POST",
      headers: { "content-type": "application/x-www-form-urlencoded" },
      body,
    });
  const { id } = await (await post(writeProjectFile(newProject({ name: "A & B = C" })))).json();
  expect(await api.projects.list()).toContainEqual(
    expect.objectContaining({ id, name: "A & B = C" }),
  );
  const refusal = await post("no project");
  expect([refusal.status, await refusal.json()]).toEqual([400, { error: expect.any(String) }]);
});

test("a body over the limit is refused, also when it does not declare its length", async () => {
  const { url } = await start();
  const body = new Blob([" ".repeat(33 * 2 ** 20)]);
  for (const given of [body, body.stream()]) {
    const init = { method: "POST", body: given, duplex: "half" };
    const response = await fetch(`${url}/api/rpc/projects/list`, init);
    expect(await response.text()).toContain("over the limit of 32 MB");
    expect(response.status).toBe(given === body ? 413 : 400);
  }
});

test("a script starts a run, follows it, resumes its stream and reads it", async () => {
  const { url, api } = await start();
  const [{ id: projectId }] = await api.projects.list();
  const body = JSON.stringify({ projectId, prompt: "Hello" });
  const { runId } = await (await fetch(`${url}/api/runs`, { method: "POST", body })).json();
  const run = `${url}/api/runs/${runId}`;
  const events = await readStream(`${run}/stream`);
  expect(events.at(-1).type).toBe("run-end");
  expect(await readStream(`${run}/stream?after=0`, undefined, { "last-event-id": "1" })).toEqual(
    events.slice(2),
  );
  expect((await (await fetch(run)).json())[0].events).toEqual(events);
  expect(await (await fetch(`${url}/api/runs/stream?${runId}=0&${runId}=0`)).text()).toContain(
    "run-end",
  );
  expect((await fetch(`${run}/stop`, { method: "POST" })).status).toBe(200);
  expect((await fetch(`${run}/stream?after=x`)).status).toBe(400);
  expect((await fetch(`${url}/api/runs/none/stream`)).status).toBe(404);
  const traces = await fetch(
    `${url}/api/projects/${projectId}/traces?runs=${runId},none&content=true`,
  );
  expect(await traces.text()).toContain("Hello");
});

test("under /s, only the reads of a link are served", async () => {
  const { url, api } = await start();
  const [{ id: projectId }] = await api.projects.list();
  const { token } = await api.shares.create(await api.runs.start({ projectId, prompt: "Hello" }));
  const ask = (path: string, json: object) =>
    fetch(`${url}/s/rpc/${path}?${new URLSearchParams({ data: JSON.stringify({ json }) })}`);
  expect((await ask("shared/tools", { token })).status).toBe(200);
  expect((await fetch(`${url}/s/${token}/tools`)).status).toBe(200);
  for (const path of ["projects/list", "shares/list", "shared/download"])
    expect(await (await ask(path, { token })).text()).toBe("page");
  await api.shares.revoke({ token });
  expect((await ask("shared/tools", { token })).status).toBe(404);
});

test("the OpenAPI document describes the stable operations alone", async () => {
  const { url } = await start();
  const { openapi, paths } = await (await fetch(`${url}/api/openapi.json`)).json();
  expect(openapi).toMatch(/^3\.1/);
  expect(paths["/api/import"].post.requestBody.content).toHaveProperty(["*/*"]);
  expect(
    paths["/api/projects"].get.responses[200].content["application/json"].schema,
  ).toMatchObject({ items: { required: ["id", "name", "updatedAt"] } });
  expect(JSON.stringify(paths["/api/runs/{runId}/events/{seq}"])).not.toContain('"not":{}');
  expect(Object.keys(paths).join()).not.toContain("localModels");
});
