import { expect, it } from "vitest";
import { openTurn } from "@/lib/agent/turn";
import { Plan } from "@/lib/domain/experiment";
import { newProject } from "@/lib/domain/new-project";
import { buildSetup } from "@/lib/server/runs/run-setup";
import { toolWith } from "@/test-support/schema-data";
import { trialRun } from "./trial-run";

const project = newProject({ name: "Harbour" });
const tools = ["tide", "wind", "rain", "swell"].map((name) => toolWith({ type: "object" }, name));

function trialsOf(edits, prompt) {
  const variants = [[], edits].map((some) => ({ id: "v", name: "v", edits: some }));
  const plan = Plan.parse({
    name: "",
    arms: variants.map((variant) => ({ ...project, label: "", variant })),
  });
  const test = { id: prompt, prompt, expect: [] };
  return variants.map((variant, arm) =>
    trialRun({ plan, cases: [test] }, buildSetup(project, variant, { tools, problems: [] }), {
      arm,
      test,
      repeat: 0,
    }),
  );
}

it("tests a new order against the order as written", () => {
  for (const prompt of "abcdef") {
    expect(
      trialsOf([{ kind: "order", toolIds: ["rain"] }], prompt).map(({ options }) => options.offer),
    ).toEqual([
      ["tide", "wind", "rain", "swell"],
      ["rain", "tide", "wind", "swell"],
    ]);
  }
});

it("lets a shortlist learn from other questions, but not from the trial's own", async () => {
  const edit = { kind: "shortlist", count: 1, questions: { tide: ["When is high water?"] } };
  async function sentFor(prompt) {
    const [, trial] = trialsOf([edit], prompt);
    const { shortlist } = openTurn({ ...trial, prompt, history: [], log: {} });
    return (await shortlist.choose([{ role: "user", text: prompt }], "auto")).report.names;
  }
  expect(await sentFor("Is the water high?")).toEqual(["tide"]);
  expect(await sentFor("When is high water?")).toEqual([]);
});
