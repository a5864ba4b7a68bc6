// Each page in a browser, and each thing that takes work out or in, on a usual project and a large one.
import { chromium } from "@playwright/test";
import { median } from "simple-statistics";
import { activeVariant, newProject } from "@/lib/domain/new-project";
import { writeProjectFile } from "@/lib/server/projects/project-file";
import { findChromium } from "@/scripts/chromium.mjs";
import { clientOf } from "@/test-support/client";
import { serve } from "@/test-support/serve";
import { casesFor, zodSource } from "./support/tool-sources";

const server = await serve();
const client = clientOf(server.url);
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const rows: Record<string, Record<string, number>> = {};

// When the page last changed or kept its thread busy.
await page.addInitScript(`window.settledAt = 0;
  new MutationObserver(() => settledAt = performance.now()).observe(document, { subtree: true, childList: true });
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) settledAt = Math.max(settledAt, task.startTime + task.duration);
  }).observe({ type: "longtask" })`);

async function measure(tools: number): Promise<void> {
  async function report(name: string, once: () => Promise<number>): Promise<void> {
    const times = [await once(), await once(), await once()];
    rows[name] = { ...rows[name], [`${tools} tools, ms`]: Math.round(median(times)) };
  }
  async function timed<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
    let value: Value;
    await report(name, async () => {
      const start = performance.now();
      value = await work();
      return performance.now() - start;
    });
    return value;
  }
  async function fetched(path: string, body?: string): Promise<string> {
    const response = await fetch(server.url + path, body ? { method: "POST", body } : {});
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.text();
  }

  const project = newProject({
    name: "Bench",
    sources: zodSource(tools),
    cases: casesFor(tools, 5),
  });
  const variant = activeVariant(project);
  const was = "Finds the orders of kind 1";
  variant.edits.push({ kind: "describe", toolId: "find_1", was, text: "Finds parcels" });
  const { id: projectId } = await client.api.projects.create(project);
  const runIds: string[] = [];
  for (const { prompt } of project.cases) {
    const { runId } = await client.api.runs.start({ projectId, prompt });
    await client.watch(runId);
    runIds.push(runId);
  }
  const [runId, otherId] = runIds;
  const { model, guards, faults } = project;
  const arms = [{ ...variant, edits: [] }, variant].map((each, at) => {
    return { label: `Arm ${at}`, variant: each, model, guards, faults };
  });
  const { experimentId } = await client.api.experiments.start({
    projectId,
    plan: { name: "Bench", arms },
  });
  while ((await client.json(`/api/experiments/${experimentId}`)).status === "running") {
    await page.waitForTimeout(1_000);
  }

  const { token } = await timed("Share", () =>
    client.api.shares.create({ runId, includeSource: true }),
  );
  await timed("Fork a share", () => client.api.shares.fork({ token }));
  await timed("Fork a run, to its end", async () => {
    const fork = await client.api.runs.start({ projectId, parent: { runId, seq: 0 } });
    return client.watch(fork.runId);
  });
  const runFile = await timed("Export a run", () => fetched(`/s/${token}/download`));
  await timed("Import a run", () => fetched("/api/import", runFile));
  await timed("Export a run as a page", () => fetched(`/api/runs/${runId}/page-file`, "{}"));
  await timed("Export the project", () => client.api.projects.export({ id: projectId }));
  await timed("Import the project", () => fetched("/api/import", writeProjectFile(project)));
  await timed("Export an agent", () =>
    fetched("/api/export", JSON.stringify({ format: "ai-sdk", project })),
  );
  await timed("Make the patch", () => fetched("/api/patch", JSON.stringify(project)));

  const base = `/p/${projectId}`;
  for (const [name, path] of Object.entries({
    Workbench: base,
    Cases: `${base}/cases`,
    Experiments: `${base}/experiments`,
    "An experiment": `${base}/experiments/${experimentId}`,
    Runs: `${base}/runs`,
    "A run": `${base}/runs/${runId}`,
    Compare: `${base}/compare?a=${runId}&b=${otherId}`,
    Insights: `${base}/insights`,
    "Call log": `${base}/insights/calls`,
    "A shared run": `/s/${token}`,
  })) {
    await report(`Page: ${name}`, async () => {
      const response = await page.goto(server.url + path, { waitUntil: "networkidle" });
      if (!response.ok()) throw new Error(`${path} answered ${response.status()}.`);
      return page.evaluate<number>("settledAt");
    });
  }
}

try {
  for (const tools of [30, 300]) await measure(tools);
  console.table(rows);
} finally {
  await browser.close();
  await server.close();
}
