import { expect, test, vi } from "vitest";
import { bytesOf, calls, says, user } from "@/test-support/transcripts";
import { openShop } from "@/test-support/whetstone";

async function readCase({ api, projectId }, given) {
  const files = [{ path: "cases.jsonl", text: JSON.stringify(given) }];
  return (await api.cases.read({ projectId, files })).cases[0];
}

async function gradeOf({ api, projectId }, given, edits = []) {
  const { revision, project } = await api.projects.get({ id: projectId });
  await api.projects.save({ id: projectId, revision, project: { ...project, cases: [given] } });
  const { model, guards } = project;
  const arms = [{ label: "A", variant: { id: "a", name: "A", edits }, model, guards, faults: [] }];
  const { experimentId: id } = await api.experiments.start({
    projectId,
    plan: { name: "T", arms },
  });
  return vi.waitUntil(async () => (await api.experiments.trials({ id }))[0]?.grade, 10_000);
}

test("a case goes on after its calls, under the arm's names, and its results answer", async () => {
  const shop = await openShop([{ calls: [{ name: "refund" }] }, { text: "Done." }]);
  const read = await readCase(shop, {
    messages: [
      user("Count, then refund"),
      {
        role: "assistant",
        content: [{ type: "tool_use", id: "a", name: "count_visit", input: {} }],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "seven" }] },
    ],
    results: { refund: { refunded: 12 } },
    expect: ["refund"],
  });
  expect(await readCase(shop, read)).toEqual(read);

  const grade = await gradeOf(shop, read, [
    { kind: "rename", toolId: "count_visit", name: "tally" },
  ]);
  expect(grade).toMatchObject({ firstTry: true, recovered: true, mocked: 1 });
  expect(grade.standIns).toBeUndefined();
  expect(shop.provider.requests[1].body.messages.slice(-5)).toMatchObject([
    { role: "user", content: "Count, then refund" },
    { tool_calls: [{ function: { name: "tally" } }] },
    { role: "tool", content: "seven" },
    { tool_calls: [{ function: { name: "refund" } }] },
    { role: "tool", content: '{"refunded":12}' },
  ]);
});

test("a case is refused if a call has no result, or a result no tool", async () => {
  const shop = await openShop([]);
  const messages = [user("Hi"), ...calls("echo", {}), user("Well?")];
  await expect(readCase(shop, { messages, expect: [] })).rejects.toThrow(/has no result/);
  const plain = { prompt: "Hi", expect: [] };
  await expect(readCase(shop, { ...plain, results: { eco: 1 } })).rejects.toThrow(/no tool "eco"/);
  expect(await readCase(shop, { ...plain, results: "passed", result: "ok" })).toMatchObject(plain);
});

test("an import joins the project, and one of its steps becomes a case for another tool", async () => {
  const shop = await openShop([{ calls: [{ name: "refund" }] }]);
  const { api, projectId } = shop;
  const transcript = [
    user("Refund A-1"),
    ...calls("echo", { text: "A-1" }, "paid"),
    ...calls("cancel_order", { id: "A-1" }, "cancelled"),
    says("Done."),
  ];
  const upload = () => api.transcripts.import({ body: ReadableStream.from(bytesOf(transcript)) });
  const { opens } = await upload();
  const { project } = await api.projects.get({ id: projectId });
  await upload();
  expect(opens.projectId).toBe(projectId);
  expect((await api.projects.get({ id: projectId })).project).toEqual(project);
  expect(project.sources.slice(0, -1)).toEqual(shop.project.sources);
  expect(project.toolSettings.echo).toEqual(shop.project.toolSettings.echo);

  const made = await api.cases.fromStep({ runId: opens.runId, step: 2, toolId: "refund" });
  expect(made).toMatchObject({
    prompt: "Refund A-1",
    afterPrompt: [{ role: "assistant" }, { results: [{ name: "echo", content: "paid" }] }],
    results: { cancel_order: "cancelled" },
    expect: [{ tool: "refund" }],
  });
  expect(await gradeOf(shop, made)).toMatchObject({ firstTry: true, steps: 1 });
});
