import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { startMockProvider } from "../test-support/mock-provider";
import { BINARY, launch } from "../test-support/serve";
import { expectAccessible } from "./accessible";
import { goTo, pasteCases, runExperiment, verdict } from "./experiment-page";
import { expect, test } from "./fixtures";
import { description, nextStep, openWorkbench } from "./workbench-page";

test("Prove it and an experiment use the agent that the command line named", async ({ page }) => {
  const provider = await startMockProvider(({ body }) => {
    const fitting = body.tools.find((tool) => /weather/.test(tool.function.description));
    return { calls: [{ name: fitting?.function.name ?? "send_mail", arguments: {} }] };
  });
  const folder = mkdtempSync(join(tmpdir(), "agent-"));
  const agent = `cd ${folder} && node ${resolve("test-support/clients/shop-agent.mjs")}`;
  const server = await launch(
    [BINARY, "serve", "--agent", agent, "--port", "0"],
    // The agent's database is not for Whetstone to open.
    { OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: "none", DATABASE_URL: "mysql://shop" },
    /run your agent at (\S+)\n/,
  );
  try {
    await openWorkbench(page, server.url);
    await goTo(page, "Cases");
    const plain = { prompt: "Weather in Oslo", expect: ["get_data"] };
    // As "It should have called…" keeps one from a recorded run.
    const kept = { ...plain, prompt: "Rain?", firstStep: true, results: { send_mail: "Sent" } };
    await pasteCases(page, JSON.stringify([plain, kept]));
    await goTo(page, "Workbench");
    await description(page).fill("Gives the weather");
    const cases = nextStep(page);
    await cases.getByRole("button", { name: "Prove it" }).click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("Each run starts cd");
    await expect(dialog).toContainText("are kept from your agent");
    await dialog.getByRole("button", { name: "Run cases" }).click();
    await expect(cases).toContainText("2 of 2 cases pass (was 0)");

    await goTo(page, "Experiments");
    await expect(page.getByRole("region", { name: "New experiment" })).toContainText("your agent");
    await expectAccessible(page);
    await runExperiment(page);
    await expect(verdict(page)).toContainText("2 of 2 cases fixed");
    await expect(verdict(page)).toContainText("kept from your agent");
    expect(readdirSync(folder)).toEqual([]);
  } finally {
    await server.close();
    await provider.close();
    rmSync(folder, { recursive: true });
  }
});
