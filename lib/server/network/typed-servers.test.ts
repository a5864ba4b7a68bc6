import { expect, test } from "vitest";
import { callNamedTool } from "@/test-support/real-tools";
import { openShop } from "@/test-support/whetstone";
import { designOf } from "../experiments/design";

const CANARY = "plainwords";

test.each([
  JSON.stringify({ mcpServers: { a: { command: "x", env: { ANYTHING: CANARY } } } }),
  `mcpServers:\n  a:\n    headers:\n      X-Team: ${CANARY}\n`,
  `"mcpServers": { "a": { "args": ["${CANARY}`,
  `const a = 1;\n{ "mcpServers": { "a": { "env": { "ANYTHING": "${CANARY}" } } } }`,
])("a block typed into a source reaches no run, experiment or export: %s", async (text) => {
  const shop = await openShop(callNamedTool);
  const typed = { kind: "files", id: "typed", files: [{ path: "tools.ts", text }] };
  const sources = [...shop.project.sources, typed];
  const project = { ...shop.project, sources };
  await shop.projects.save(shop.projectId, 1, project);

  const { runId } = await shop.runs.start({ projectId: shop.projectId, prompt: "count_visit" });
  await shop.watch(runId);
  const arms = [{ ...project, label: "A", variant: project.variants[0] }];
  for (const copy of [
    await shop.runs.get(runId),
    designOf(project, { name: "Test", arms }),
    await shop.api.projects.export({ id: shop.projectId }),
  ]) {
    expect(JSON.stringify(copy)).toContain("count_visit");
    expect(JSON.stringify(copy)).not.toContain(CANARY);
  }
});
