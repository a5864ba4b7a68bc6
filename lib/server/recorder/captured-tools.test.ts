import { expect, it, onTestFinished } from "vitest";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import { startMockProvider } from "@/test-support/mock-provider";
import { openRecorder } from "@/test-support/recorder";
import { bytesOf, calls, user } from "@/test-support/transcripts";

type Agent = [system: string, tools: Record<string, string>];

async function start() {
  const provider = await startMockProvider(() => ({ text: "Hello" }));
  onTestFinished(provider.close);
  const whetstone = await openRecorder(provider.url);
  const { projectId, recorder, projects, api } = whetstone;

  /** One session, in which each agent sends one request. */
  async function watch(...agents: Agent[]) {
    const session = await recorder.open({
      projectId,
      upstreams: new Map([["v1", new URL(provider.url)]]),
    });
    for (const [system, described] of agents) {
      const tools = Object.entries(described).map(([name, description]) => ({
        type: "function",
        function: { name, description, parameters: { type: "object", properties: {} } },
      }));
      const messages = [
        { role: "system", content: system },
        { role: "user", content: "Hi" },
      ];
      const init = { method: "POST", headers: { authorization: "Bearer agent-key" } };
      const body = JSON.stringify({
        model: "m",
        stream: true,
        messages,
        ...(tools.length > 0 && { tools }),
      });
      await (await fetch(`${session.url}/v1/chat/completions`, { ...init, body })).text();
    }
    await session.close();
    const project = await projects.require(projectId);
    const { tools } = await api.tools.analyze(project);
    const changes = capturedSourceOf(project)?.captured?.changes ?? [];
    return { ...project, changes, names: tools.map(({ name }) => name) };
  }
  return { ...whetstone, provider, watch };
}

it("keeps the main agent's tools and prompt beside those of its sub-agents", async () => {
  const { watch } = await start();
  const main: Agent = ["Main", { find: "Finds.", pay: "Pays.", mail: "Mails." }];
  const helpers: Agent[] = [
    ["Helper", { sum: "Adds." }],
    ["Reader", { find: "Finds.", pay: "Pays." }],
  ];
  const expected = { system: "Main", names: ["find", "pay", "mail", "sum"] };
  expect(await watch(["Guard", {}], main, ...helpers, ["Title", {}])).toMatchObject(expected);
  expect(await watch(...helpers)).toMatchObject(expected);
});

it("keeps the main agent's prompt when one of its calls runs a sub-agent with the same tools", async () => {
  const delegate = { calls: [{ name: "delegate", arguments: {} }] };
  const provider = await startMockProvider(() => delegate, { checks: false });
  onTestFinished(provider.close);
  const { post, session, projects, projectId } = await openRecorder(provider.url);
  const main = "You run the help desk of a shop, and hand long tasks to others.";
  for (const content of [main, `${main} Be brief.`, "Do the one task that you are given."]) {
    await post("/chat/completions", {
      model: "m",
      tools: [{ type: "function", function: { name: "delegate", parameters: { type: "object" } } }],
      messages: [
        { role: "system", content },
        { role: "user", content: "Hi" },
      ],
    });
  }
  await session.close();
  expect((await projects.require(projectId)).system).toBe(`${main} Be brief.`);
});

it("follows changes from one start to the next, and lists them", async () => {
  const { watch } = await start();
  await watch(["Main", { find: "Finds.", pay: "Pays.", mail: "Mails." }]);
  const { names, system, changes } = await watch(["New", { find: "Finds orders.", pay: "Pays." }]);
  expect({ names, system }).toEqual({ names: ["find", "pay"], system: "New" });
  expect(changes.slice(0, 3)).toMatchObject([
    { tool: "find", after: expect.stringContaining("Finds orders.") },
    { tool: "mail", before: expect.stringContaining("Mails.") },
    { before: "Main", after: "New" },
  ]);
});

it("replaces the tools that an import has guessed with those that the agent sends", async () => {
  const { watch, api, projectId } = await start();
  const log = [user("A"), ...calls("find", { id: 1 }, "one"), ...calls("pay", { id: 1 }, "two")];
  await api.transcripts.import({
    body: ReadableStream.from(bytesOf(JSON.stringify(log))),
    query: { project: projectId },
  });
  const project = await watch(["Main", { find: "Finds." }]);
  expect((await api.tools.analyze(project)).tools).toMatchObject([
    { name: "pay" },
    { name: "find", description: "Finds." },
  ]);
  expect(project.changes).toMatchObject([{ tool: "find", before: expect.stringContaining("id") }]);
});

it("forks a recorded run on the agent's model, without the agent's key", async () => {
  const { watch, api, runs, projectId, provider } = await start();
  await watch(["Main", { find: "Finds." }]);
  const [{ id }] = (await api.runs.list({ projectId })).runs;
  const { runId } = await api.runs.start({ projectId, prompt: "More", parent: { runId: id } });
  const events = [];
  for await (const some of runs.follow(runId, -1, new AbortController().signal))
    events.push(...some);
  expect(events.at(-1)).toMatchObject({ status: "completed" });
  expect(provider.requests.at(-1)?.headers.authorization).toBeUndefined();
  expect(provider.requests.at(-1)?.text).toMatch(/Main.*Hi.*Hello.*More/);
});
