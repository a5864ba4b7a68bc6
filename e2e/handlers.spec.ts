import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { startHttpServer } from "../test-support/http-server";
import { everything } from "../test-support/mcp/servers";
import { notesApi } from "../test-support/notes-api";
import { ask, expectStatus } from "./conversation";
import { expect, test } from "./fixtures";
import {
  description,
  openWorkbench,
  pasteAsProject,
  saveStatus,
  tab,
  toolRow,
} from "./workbench-page";

const WEATHER = `export const get_weather = tool({
  description: "Get the weather in a city",
  inputSchema: z.object({ city: z.string() }),
  execute: async ({ city }) => (await fetch("ORIGIN/code?city=" + city)).json(),
});`;

const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });
const choose = (page: Page, name: string) => page.getByRole("radio", { name, exact: true }).check();
const result = (page: Page) => page.getByRole("region", { name: "Result" });

async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

async function openRunTab(page: Page, origin = "") {
  await pasteAsProject(page, WEATHER.replace("ORIGIN", origin));
  await tab(page, "Run").click();
  await page.getByRole("form", { name: "Try it" }).getByRole("textbox").fill("Oslo");
}

async function expectTrial(page: Page, text: string | RegExp) {
  await button(page, "Run tool").click();
  await expect(result(page)).toContainText(text);
}

test("a pasted mcpServers block stays off until it is turned on, and keeps its secret", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/400/);
  const mcpServers = {
    everything: { ...everything, env: { TOKEN: "never-in-a-page" } },
    broken: { command: "no-such-program" },
  };
  await pasteAsProject(page, JSON.stringify({ mcpServers }));
  await button(page, "Review the servers").click();
  const server = page.getByRole("region", { name: "Server everything" });
  await expect(server).toContainText(`${everything.args[0]}TOKEN=\${TOKEN}`);
  await expect(server.getByRole("status")).toHaveText("Off");
  await server.getByRole("switch").click();
  await expect(server.getByRole("status")).toHaveText(/^\d\d tools$/, { timeout: 30_000 });
  await page.getByRole("switch", { name: "broken" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    "no command no-such-program",
  );
  await expectAccessible(page);
  await page
    .getByRole("textbox", { name: /^A URL, a command/ })
    .fill(`KEY=s3cret npx -y @acme/mcp-notes "my notes"`);
  await button(page, "Add server").click();
  await expect(page.getByRole("region", { name: "Server mcp-notes" })).toContainText(
    `npx -y @acme/mcp-notes "my notes"KEY=\${KEY}`,
  );
  await button(page, "Close").click();

  await toolRow(page, "get-env").click();
  await description(page).fill("A better description");
  await tab(page, "Run").click();
  await expectTrial(page, /TOKEN.*•{15}/);
  await expect(saveStatus(page)).toHaveText(/Saved/);
  await page.reload();
  await expect(toolRow(page, "get-env")).toContainText("A better description");
  expect(await page.content()).not.toContain("never-in-a-page");
  await page.goto("/settings");
  await page
    .getByRole("listitem", { name: "Secret TOKEN" })
    .getByRole("button", { name: "Remove" })
    .click();
  await expect(page.getByRole("listitem", { name: "Secret TOKEN" })).toBeHidden();
  await expect(page.getByRole("listitem", { name: "Secret KEY" })).toBeVisible();
});

test("one tool runs as code with fetch, over HTTP and as a mock", async ({ page }) => {
  const api = await startHttpServer();
  await openRunTab(page, api.origin);
  await expectTrial(page, "no host is allowed");
  await page.getByRole("textbox", { name: "Host to allow" }).fill(api.origin);
  await button(page, "Allow host").click();
  await expectTrial(page, "/code?city=Oslo");
  await button(page, `Add a secret for ${api.origin}`).click();
  await button(page, "Add secret").click();
  await button(page, "Set").click();
  await page.getByLabel("Value of API_KEY").fill("for-the-code");
  await button(page, "Save key").click();
  await expect(page.getByRole("listitem", { name: "Secret API_KEY" })).toContainText("stored");

  await choose(page, "HTTP");
  await page.getByRole("combobox", { name: "Method" }).selectOption("POST");
  await page.getByRole("textbox", { name: "URL" }).fill(`${api.origin}/cities/{city}`);
  const headers = page.getByRole("textbox", { name: "Headers" });
  await headers.fill("Authorization: Bearer typed-into-the-form");
  await button(page, "Save request").click();
  await expect(headers).toHaveValue(`Authorization: Bearer \${AUTHORIZATION}`);
  await expect(page.getByRole("listitem", { name: "Secret AUTHORIZATION" })).toContainText(
    "stored",
  );
  await expectAccessible(page);
  await expectTrial(page, "/cities/Oslo");
  expect(api.requests.at(-1).headers.authorization).toBe("Bearer typed-into-the-form");

  await choose(page, "Mock");
  await page.getByRole("textbox", { name: "Result", exact: true }).fill('{"sky": "grey"}');
  await expectTrial(page, "grey");
  await button(page, "Answer by argument").click();
  await page.getByRole("textbox", { name: "When the arguments include" }).fill('{"city": "Oslo"}');
  await page.getByRole("textbox", { name: "Answer with" }).fill("Snow");
  await expectTrial(page, "Snow");
  await choose(page, "HTTP");
  await expect(headers).toHaveValue(/AUTHORIZATION/);
  api.close();
});

test("a manual tool is answered on the timeline, and a mock replays the answer", async ({
  page,
}) => {
  await openRunTab(page);
  await choose(page, "Manual");
  await ask(page, "What is the weather in Oslo?");
  await expectStatus(page, "Needs you");
  await page.getByRole("textbox", { name: "Its result" }).fill('{"celsius": -7}');
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectStatus(page, "Completed");
  await expect(page.getByRole("tree")).toContainText("by hand");

  await choose(page, "Mock");
  await button(page, "From an earlier run").click();
  await page.getByRole("combobox", { name: "Run to take results from" }).selectOption({ index: 1 });
  await expect(page.getByText("Took 1 result.")).toBeVisible();
  await expectTrial(page, "-7");
});

test("the operations picked from an OpenAPI document become tools", async ({ page }) => {
  const api = await startHttpServer();
  await openWorkbench(page);
  await button(page, "Paste or import").click();
  await page.getByRole("textbox", { name: "Tools to import" }).fill(notesApi(api.origin));
  await page.getByRole("checkbox", { name: /^PUT/ }).uncheck();
  const address = page.getByLabel("The API's address");
  await address.fill(`${api.origin}/t0k3n9x8y7z6w5/v1`);
  await button(page, "Move it to the secret store").click();
  await expect(address).toHaveValue(`${api.origin}/\${PATH_TOKEN}/v1`);
  await button(page, "Open as a new project").click();
  await expect(toolRow(page, "listNotes")).toContainText("mock");
  await expect(page.getByRole("listbox", { name: "Tools" }).getByRole("option")).toHaveCount(1);
  await tab(page, "Run").click();
  await page.getByRole("switch", { name: /^Allow requests to/ }).click();
  await expectTrial(page, "/v1/notes");
  expect(api.requests).toMatchObject([{ url: expect.stringContaining("/t0k3n9x8y7z6w5/v1") }]);
  api.close();
});

test("a block pasted below code becomes a server, and its secret leaves the source", async ({
  page,
}) => {
  const mcpServers = { notes: { command: "notes", env: { TOKEN: "never-in-a-page" } } };
  const code = 'export const ping = tool({ description: "Ping", inputSchema: z.object({}) });';
  await pasteAsProject(page, `${code}\n\n${JSON.stringify({ mcpServers }, null, 2)}`);
  await expect(toolRow(page, "ping")).toBeVisible();
  await expect(page.getByRole("button", { name: "Connections, 1 off" })).toBeVisible();
  const served = await (await page.request.get(page.url())).text();
  expect([served.includes("const ping"), served.includes("never-in-a-page")]).toEqual([
    true,
    false,
  ]);
});
