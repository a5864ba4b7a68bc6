import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { newProject } from "../lib/domain/new-project";
import { clientOf } from "../test-support/client";
import { startMockProvider } from "../test-support/mock-provider";
import { serve } from "../test-support/serve";
import { shopSources } from "../test-support/shop";
import { lastTurn, row } from "./conversation";
import { expect, test } from "./fixtures";

const MARKUP = `</script><!--<script><img src=x onerror="document.title='ran'"> $& \u2028`;
const ANSWER = `Here it is:\n\n| Item | Price |\n|---|--:|\n| **Tea** | 4 |\n\n${MARKUP}\n\n![pixel](http://127.0.0.1:9/p.png) [link](javascript:alert(1))`;

test.beforeEach(async ({ page, server }) => {
  const script = [{ calls: [{ name: "echo", arguments: { text: MARKUP } }] }, { text: ANSWER }];
  const provider = await startMockProvider(script);
  const client = clientOf(server.url);
  const fields = { sources: shopSources(), system: "House rule 7", model: provider.settings() };
  const { id: projectId } = await client.api.projects.create(
    newProject({ name: "Shop", ...fields }),
  );
  const { runId } = await client.api.runs.start({ projectId, prompt: 'What is "tea" <b>?' });
  await client.watch(runId);
  await provider.close();
  await page.goto(`/p/${projectId}?run=${runId}`);
  await page.getByRole("button", { name: "Share" }).click();
});

test("a run goes out as one page that opens offline, keeps text as text, and imports", async ({
  page,
  context,
}, info) => {
  await expect(page.getByText("a colleague cannot reach your localhost")).toBeVisible();
  const preview = page.frameLocator("iframe[title=Preview]");
  await expect(preview.getByRole("cell", { name: "Tea" })).toBeVisible();
  await page.getByRole("checkbox", { name: "Include results" }).uncheck();
  await expect(preview.getByRole("region", { name: "Answer" })).toHaveText(/left out/);
  await page.getByRole("checkbox", { name: "Include results" }).check();
  await page.getByRole("checkbox", { name: "Include the system prompt" }).uncheck();

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download HTML" }).click();
  const path = info.outputPath("run.html");
  await (await downloading).saveAs(path);
  expect(readFileSync(path, "utf8").includes("House rule")).toBe(false);

  const offline = await context.newPage();
  const fetched = [];
  offline.on("request", (request) => fetched.push(request.url()));
  await offline.goto(pathToFileURL(path).href);
  const answer = offline.getByRole("region", { name: "Answer" });
  await expect(answer).toContainText(MARKUP.slice(0, -2));
  await expect(answer.locator("img, a")).toHaveCount(0);
  await row(offline, "echo").click();
  await expect(offline.getByRole("region", { name: "Inspector" })).toContainText("onerror");
  await expect(offline).toHaveTitle('What is "tea" <b>? · Whetstone');
  expect(fetched.filter((url) => !url.startsWith("data:"))).toEqual([pathToFileURL(path).href]);

  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await page.getByRole("button", { name: "Paste or import" }).click();
  await page.getByLabel("Tool files").setInputFiles(path);
  await page.getByRole("button", { name: "Open as a new project" }).click();
  await expect(page.getByRole("button", { name: /Fork: What is/ })).toBeVisible();
});

test("publishing gives a link on the team's server that unfurls, expires and is listed", async ({
  page,
  context,
  expectedErrors,
}) => {
  expectedErrors.push(/400.*shares\/publish/);
  const team = await serve({ WHETSTONE_ACCESS_TOKEN: "the-team's-token" });
  try {
    const publish = page.getByRole("button", { name: "Publish" });
    await page.getByLabel("Links expire").selectOption("After a week");
    await page.getByLabel("Team's address").fill(team.url);
    await publish.click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
      "needs its access token",
    );
    await page.getByLabel("Access token").fill("the-team's-token");
    await publish.dblclick();
    const url = await page.getByRole("textbox", { name: "Link" }).inputValue();
    await page.getByRole("checkbox", { name: "Include results" }).uncheck();
    await publish.click();
    const copies = page.getByRole("list", { name: "Links" }).getByRole("listitem");
    await expect(copies).toHaveText([/no results.*until/, /no source · until/]);

    const [head] = (await (await fetch(url)).text()).split("</head>");
    expect(head).toContain('og:title" content="What is &quot;tea&quot; &lt;b&gt;?"');
    expect(head).toContain("Run completed · 1 tool call: echo (ok)");
    const colleague = await context.newPage();
    await colleague.goto(url);
    await expect(lastTurn(colleague).getByRole("cell", { name: "Tea" })).toBeVisible();

    await colleague.goto(`${team.url}/settings`);
    await colleague.getByLabel("Access token").fill("the-team's-token");
    await colleague.keyboard.press("Enter");
    const listed = colleague.getByRole("list", { name: "Links" }).getByRole("listitem");
    await expect(listed).toHaveText([/What is "tea".*until/, /until/]);
    await listed.last().getByRole("button", { name: "Revoke" }).click();
    await expect(listed).toHaveCount(1);
    expect((await fetch(url)).status).toBe(404);

    await page.goto("/settings");
    await expect(copies).toHaveText([/Published copy.*What is "tea"/, /Published copy/]);
    await copies.first().getByRole("button", { name: "Revoke" }).click();
    await expect(copies).toHaveCount(1);
    await colleague.reload();
    await expect(colleague.getByText("There are no links")).toBeVisible();
  } finally {
    await team.close();
  }
});
