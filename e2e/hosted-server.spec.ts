import AxeBuilder from "@axe-core/playwright";
import { INSTRUCTIONS, startOAuthServer } from "../test-support/mcp/oauth-server";
import { expect, test } from "./fixtures";
import { pasteAsProject, tab } from "./workbench-page";

test("signs in to a hosted server, edits its instructions and a tool's options, and signs out", async ({
  page,
  context,
}) => {
  const hosted = await startOAuthServer();
  try {
    await pasteAsProject(page, JSON.stringify({ mcpServers: { hosted: { url: hosted.url } } }));
    await page.getByRole("button", { name: "Review the servers" }).click();
    const server = page.getByRole("region", { name: "Server hosted" });
    await server.getByRole("switch").click();
    await expect(server.getByRole("status")).toHaveText("Needs a sign-in");
    await expect(server).toContainText(new URL(hosted.issuer).host);

    const opened = context.waitForEvent("page");
    await server.getByRole("link", { name: "Sign in" }).click();
    const callback = await opened;
    await expect(callback.getByRole("heading", { name: "Signed in" })).toBeVisible();
    await callback.close();
    await expect(server.getByRole("status")).toHaveText("1 tool");

    await server.getByText("Instructions", { exact: true }).click();
    const instructions = server.getByRole("textbox", { name: "Instructions of hosted" });
    await expect(instructions).toHaveValue(INSTRUCTIONS);
    await instructions.fill("Never call whoami.");
    await expect(server).toContainText("Instructions, edited");
    await expect(server).toContainText("Signed in");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await server.getByRole("button", { name: "Sign out" }).click();
    await expect(server.getByRole("status")).toHaveText("Off");
    await page.keyboard.press("Escape");

    await page.getByText("Schema, examples and options").click();
    await page.getByRole("checkbox", { name: /^Deferred/ }).check();
    await expect(page.getByText("Schema, examples and options (deferred)")).toBeVisible();
    await tab(page, "Wire").click();
    const wire = page.getByRole("tabpanel", { name: "Wire" });
    await expect(wire).toContainText("OpenAI has no tool search");
    await wire.getByRole("combobox", { name: "Target" }).selectOption("Anthropic");
    await expect(wire.getByRole("figure", { name: "Definition" })).toContainText("defer_loading");
  } finally {
    hosted.close();
  }
});
