import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./fixtures";
import { pasteAsProject, tab, toolRow } from "./workbench-page";

const TOOLS = `
- name: port.tide
  description: High water at a port.
  parameters:
    properties:
      port: { type: string }
      days: { type: integer, minimum: 1, maximum: 7 }
    required: [port]
- name: route
  parameters:
    properties:
      next: { $ref: "#" }
`;

test("shows what each target gets, and what it loses or refuses", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await pasteAsProject(page, TOOLS);
  await tab(page, "Wire").click();
  const panel = page.getByRole("tabpanel", { name: "Wire" });
  const target = panel.getByRole("combobox", { name: "Target" });
  const changes = panel.getByRole("list", { name: "Changes" });
  await expect(panel.getByText(/An estimated \d+ tokens/)).toBeVisible();

  await target.selectOption("OpenAI strict");
  await expect(changes).toContainText("sent as port_tide");
  await panel.getByRole("button", { name: "Copy" }).first().click();
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  expect(copied.function).toMatchObject({
    strict: true,
    parameters: { required: ["port", "days"] },
  });

  await target.selectOption("Ollama");
  await expect(changes).toContainText("does not see maximum: 7");
  await expect(panel.getByRole("figure", { name: "Definition" })).not.toContainText("maximum");
  const { violations } = await new AxeBuilder({ page }).include('[aria-label="Wire"]').analyze();
  expect(violations).toEqual([]);

  await target.selectOption("Gemini parameters");
  await toolRow(page, "route").click();
  await expect(panel.getByRole("alert")).toContainText("next is recursive");
  await expect(panel.getByRole("figure", { name: "Definition" })).toBeHidden();
});
