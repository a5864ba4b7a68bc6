import type { Page } from "@playwright/test";
import { newProject } from "../lib/domain/new-project";
import { writeProjectFile } from "../lib/server/projects/project-file";
import { summarize } from "../lib/trace/summary";
import { readStream } from "../test-support/client";
import { serve } from "../test-support/serve";
import { expect, test } from "./fixtures";
import { openStart, toolRow } from "./workbench-page";

const SLOW = `import { z } from "zod";
export const count_sheep = {
  description: "Count the sheep",
  inputSchema: z.object({}),
  execute: () => new Promise(() => setInterval(() => console.log("one more"), 20)),
};`;

async function openProject(page: Page, text: string) {
  const sources = [{ kind: "files" as const, id: "tools", files: [{ path: "tools.ts", text }] }];
  const buffer = Buffer.from(writeProjectFile(newProject({ name: "Farm", sources })));
  await openStart(page);
  await page.getByRole("button", { name: "A file of tools" }).click();
  await page
    .getByLabel("Tool files")
    .setInputFiles({ name: "farm.json", mimeType: "application/json", buffer });
  await expect(toolRow(page, "count_sheep")).toBeVisible();
}

async function startRun(page: Page): Promise<string> {
  await page.getByRole("textbox", { name: "Question" }).fill("Count the sheep");
  await page.keyboard.press("Enter");
  await page.waitForURL(/run=/);
  return new URL(page.url()).searchParams.get("run") ?? "";
}

for (const signal of ["SIGKILL", "SIGTERM"] as const) {
  test(`after ${signal}, a run is interrupted and has all that a viewer saw`, async ({
    page,
    server,
  }) => {
    await openProject(page, SLOW);
    const runId = await startRun(page);
    await page.close();
    const stream = `${server.url}/api/runs/${runId}/stream`;
    const seen = await readStream(stream, (events) => events.length >= 15);
    seen.push(
      ...(await readStream(stream, (events) => events.length >= 10, {
        "last-event-id": `${seen.at(-1).seq}`,
      })),
    );
    expect(seen.map(({ seq }) => seq)).toEqual([...seen.keys()]);
    expect(await server.kill(signal)).toBe(signal === "SIGTERM" ? 0 : null);

    const again = await serve({ WHETSTONE_DATA_DIR: server.dataDir });
    const [{ events }] = await (await fetch(`${again.url}/api/runs/${runId}`)).json();
    await again.kill();
    expect(events.slice(0, seen.length)).toEqual(seen);
    expect(summarize(events).status).toBe("interrupted");
  });
}

test("a project of several megabytes imports and runs", async ({ page }) => {
  await openProject(page, `${SLOW}\n${"// A long remark about sheep.\n".repeat(100_000)}`);
  expect(await startRun(page)).not.toBe("");
});

test("icons, unknown addresses and malformed ones each get their answer", async ({ server }) => {
  const answers = { "/favicon.ico": 200, "/settings/": 200, "/nowhere": 404, "/p/%E0%A4%A": 400 };
  for (const [path, status] of Object.entries(answers)) {
    expect([path, (await fetch(server.url + path)).status]).toEqual([path, status]);
  }
});

test("a team's server compresses its pages, and no header leads past its sign-in", async () => {
  const server = await serve({ WHETSTONE_ACCESS_TOKEN: "a-long-access-token" });
  try {
    const headers = { "x-matched-path": "/settings", "x-middleware-rewrite": "/settings" };
    const response = await fetch(`${server.url}/sign-in`, { headers });
    expect(response.headers.get("content-encoding")).toBeTruthy();
    expect(await response.text()).toContain("<title>Sign in");
  } finally {
    await server.close();
  }
});

test("a port that is taken gets advice", async ({ server }) => {
  const env = { PORT: new URL(server.url).port, WHETSTONE_DATA_DIR: server.dataDir };
  await expect(serve(env)).rejects.toThrow(/Port \d+ is taken.*--port/);
});

test.describe("with an access token", () => {
  const token = "correct-horse-battery";
  test.use({ env: { WHETSTONE_ACCESS_TOKEN: token } });

  test("the workbench needs a sign-in, and a share link does not", async ({
    page,
    browser,
    server,
    expectedErrors,
  }) => {
    await page.goto("/");
    await page.getByLabel("Access token").fill("a guess");
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByText("That is not this server's access token.")).toBeVisible();
    await page.getByLabel("Access token").fill(token);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("link", { name: "Try the example" })).toBeVisible();

    await openProject(page, SLOW);
    const runId = await startRun(page);
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("button", { name: /^Create/ }).click();
    const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

    const visitor = await browser.newPage();
    const refused: string[] = [];
    visitor.on("response", (reply) => reply.status() >= 300 && refused.push(reply.url()));
    await visitor.goto(link);
    await expect(visitor.getByText("count_sheep").first()).toBeVisible();
    await expect(visitor.getByRole("button", { name: /Fork/ })).toHaveCount(0);
    expect(refused).toEqual([]);
    await visitor.close();
    expect((await fetch(`${link}/download`)).status).toBe(200);
    const run = `${server.url}/api/runs/${runId}`;
    expect((await fetch(run)).status).toBe(401);
    expect((await fetch(run, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);

    expectedErrors.push(/401/);
    const otherTab = await page.context().newPage();
    await otherTab.goto("/settings");
    await otherTab.getByRole("button", { name: "Sign out" }).click();
    await expect(otherTab.getByLabel("Access token")).toBeVisible();
    await page.getByRole("button", { name: /^Create/ }).click();
    await expect(page.getByRole("dialog").getByText("Your session has ended")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
  });
});
