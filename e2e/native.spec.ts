import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { clientOf } from "../test-support/client";
import { serve } from "../test-support/serve";
import { ask } from "./conversation";
import { chooseInMenu, openWorkbench, replaceSource, tab } from "./workbench-page";

const TOOLS = `import { platform } from "node:os";
import greeting from "./greeting.txt";
export const get_greeting = {
  description: "Get the greeting",
  inputSchema: { type: "object", properties: {} },
  execute: async () => {
    console.log("Greeting from", platform());
    return greeting + " " + platform();
  },
};
`;

test("serve --native runs what is on disk, reloads it on save, and runs nothing else in Node", async ({
  page,
}, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const [path, greeting] = ["tools.ts", "greeting.txt"].map((name) => info.outputPath(name));
  writeFileSync(path, TOOLS);
  writeFileSync(greeting, "Hello");
  // The tools' own database, which Whetstone must leave alone.
  const server = await serve({ DATABASE_URL: "postgres:///shop?host=/none" }, [path, "--native"]);
  const { api } = clientOf(server.url);
  const tried = async (projectId) => {
    const { handler, reply } = await api.tools.try({
      projectId,
      toolId: "get_greeting",
      arguments: {},
    });
    return handler === "code" ? reply.value : handler;
  };

  try {
    const [{ id }] = await api.projects.list();
    expect(await tried(id)).toBe(`Hello ${process.platform}`);
    writeFileSync(greeting, "Welcome");
    await expect.poll(() => tried(id)).toBe(`Welcome ${process.platform}`);

    const { text: file } = await api.projects.export({ id });
    await openWorkbench(page, server.url);
    await expect(page.getByText("running it in Node")).toBeVisible();
    await ask(page, "Get the greeting");
    await expect(page.getByText(`Welcome ${process.platform}`).first()).toBeVisible();

    await tab(page, "Source").click();
    await replaceSource(page, TOOLS.replace("Get the greeting", "Get today's greeting"));
    await expect(page.getByText("it runs in the sandbox")).toBeVisible();
    expect(await tried(id)).toBe("mock");
    await page.getByRole("button", { name: "Write to tools.ts" }).click();
    await expect.poll(() => tried(id)).toBe(`Welcome ${process.platform}`);

    await page.goto(
      `${server.url}/p/${id}/runs/${(await api.runs.list({ projectId: id })).runs[0].id}`,
    );
    await chooseInMenu(page, "More actions", "Save as mocks…");
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download mocks.json" }).click();
    expect(JSON.parse(readFileSync(await (await saving).path(), "utf8"))).toEqual({
      get_greeting: [{ arguments: {}, result: `Welcome ${process.platform}` }],
    });

    const imported = await fetch(`${server.url}/api/import`, { method: "POST", body: file });
    expect(await tried((await imported.json()).id)).toBe("mock");
  } finally {
    await server.close();
  }
});
