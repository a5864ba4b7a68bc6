import { expect, onTestFinished, test, vi } from "vitest";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import { applyEdits } from "@/lib/schema/edits";
import { startMockProvider } from "@/test-support/mock-provider";
import { openWhetstone, shopSources } from "@/test-support/whetstone";

const TOOLS = [
  {
    name: "Trips_1_FindBus",
    description: "Finds a bus",
    parameters: {
      type: "object",
      required: ["city"],
      properties: { city: { type: "string", description: "Such as 'Paris, France'" } },
    },
  },
  {
    name: "Trips_2_FindRoom",
    description: "Finds a room",
    parameters: {
      type: "object",
      properties: { pets: { type: "string", enum: ["yes", "any"], default: "any" } },
    },
  },
];
const word = (at) =>
  `Q${(at * 7919 + 46656).toString(36).replace(/\d/g, (digit) => "abcdefghij"[digit])}`;
const CASES = Array.from({ length: 70 }, (_, at) => {
  const city = word(at);
  const tail = `${word(at + 100)} ${word(at + 200)}`;
  return at % 2 === 0
    ? {
        id: `bus-${at}`,
        prompt: `${city} bus ${tail}`,
        expect: [{ tool: "Trips_1_FindBus", arguments: { city: `${city}, TX` } }],
      }
    : {
        id: `room-${at}`,
        prompt: `${city} room pets ${tail}`,
        expect: [{ tool: "Trips_2_FindRoom", arguments: { pets: "yes" } }],
      };
});

/** It misreads prefixed names, writes the state only under a pattern, and skips optional arguments. */
function sloppy({ prompt, body }) {
  const find = (part) => body.tools.find((tool) => part.test(tool.function.name))?.function;
  const [bus, room] = [find(/bus/i), find(/^find_room/)];
  if (room && prompt.includes("room")) {
    const input = room.parameters.required?.includes("pets") ? { pets: "yes" } : {};
    return { calls: [{ name: room.name, arguments: input }] };
  }
  const [city] = prompt.split(" ");
  const input = { city: bus?.parameters.properties.city.pattern ? `${city}, TX` : city };
  return bus ? { calls: [{ name: bus.name, arguments: input }] } : { text: "I cannot." };
}

async function open(script = sloppy, cases = CASES, tools = TOOLS) {
  const provider = await startMockProvider(script);
  onTestFinished(provider.close);
  const { api, projects } = await openWhetstone();
  const sources = shopSources(JSON.stringify(tools));
  const model = provider.settings();
  const { id: projectId } = await projects.create(
    newProject({ name: "Trips", sources, cases, model }),
  );
  const start = async (more = {}) =>
    (await api.optimizer.start({ projectId, plan: { rewriter: BUILTIN_MODEL, ...more } }))
      .optimizationId;
  const run = async (more = {}) => api.optimizer.finished({ id: await start(more) });
  return { api, requests: provider.requests, start, run };
}

test("it mends a name, a format and a skipped argument, keeps nothing else, and flags what refuses calls", async () => {
  const { run, requests } = await open();
  const view = await run();
  expect(view.comparison).toMatchObject({ verdict: "better", after: { rate: 1 }, regressed: [] });
  expect(view.changes.map(({ rule, risk }) => [rule, risk]).sort()).toEqual([
    ["constrain-values", "A call is now refused if `city` does not match the pattern."],
    ["plain-names", undefined],
    ["require-arguments", "A call is now refused if `pets` is left out."],
  ]);
  const { pattern } = view.edits.find((edit) => edit.pattern);
  expect(["Paris, France", "Paris"].map((city) => new RegExp(pattern).test(city))).toEqual([
    true,
    false,
  ]);
  // A candidate that mends nothing is dropped after its first heat.
  const losers = view.attempts.filter(({ fixed, isKept }) => fixed === 0 && !isKept);
  expect(losers.length).toBeGreaterThan(2);
  expect(Math.max(...losers.map(({ cases }) => cases))).toBeLessThanOrEqual(12);
  expect(view.modelCalls).toBe(requests.length);

  const specs = TOOLS.map(({ name, description, parameters }) => ({
    id: name,
    name,
    description,
    inputSchema: parameters,
  }));
  for (const { edits } of view.changes) expect(applyEdits(specs, edits).conflicts).toEqual([]);
});

test("with texts only it finds nothing here, and the held-out cases stay unseen", async () => {
  const { run } = await open();
  const view = await run({ textOnly: true });
  expect(view).toMatchObject({ status: "completed", edits: [] });
  expect(view.message).toContain("stay unseen");
  expect((await run()).reuse).toBeUndefined();
});

test("an argument is not made required if the model would then make up values", async () => {
  const tools = [{ ...TOOLS[1], name: "find_room" }];
  const cases = CASES.map(({ id, prompt }, at) => ({
    id,
    prompt: `${prompt} room`,
    expect: [{ tool: "find_room", arguments: at % 4 === 1 ? { pets: "yes" } : {} }],
  }));
  const view = await (await open(sloppy, cases, tools)).run();
  expect(view.attempts[0]).toMatchObject({
    title: expect.stringContaining("required"),
    broke: 0,
    isKept: false,
  });
  expect(view.attempts[0].fixed).toBeGreaterThan(0);
  expect(view.edits).toEqual([]);
});

test("a shortlist is offered apart, with a verdict of its own", async () => {
  const cases = CASES.map((each) => ({ ...each, expect: [{ tool: each.expect[0].tool }] }));
  const takesFirst = ({ body }) => ({
    calls: [
      {
        name: body.tools[0].function.name,
        arguments: /bus/i.test(body.tools[0].function.name) ? { city: "Oslo" } : {},
      },
    ],
  });
  const view = await (await open(takesFirst, cases)).run();
  expect(view.settings.changes[0].edits).toMatchObject([{ kind: "shortlist", count: 1 }]);
  expect(view.settings.comparison).toMatchObject({ verdict: "better", after: { rate: 1 } });
  expect(view.edits.map(({ kind }) => kind)).not.toContain("shortlist");
});

test("after a stop it resumes, asks nothing twice that was answered, and ends as if never stopped", async () => {
  const whole = await (await open()).run({ cache: false, concurrency: 1 });
  let asked = 0;
  const { api, start, requests } = await open((request) =>
    ++asked === 70 ? new Promise(() => {}) : sloppy(request),
  );
  const id = await start({ cache: false, concurrency: 1 });
  await vi.waitUntil(() => asked === 70, { timeout: 30_000 });
  await api.optimizer.stop({ id });
  expect(await api.optimizer.view({ id })).toMatchObject({ status: "stopped", modelCalls: 70 });
  await api.optimizer.resume({ id });
  const view = await api.optimizer.finished({ id });
  expect(view).toMatchObject({ status: "completed", edits: whole.edits, attempts: whole.attempts });
  expect([view.modelCalls, requests.length]).toEqual([whole.modelCalls + 1, whole.modelCalls + 1]);
});

test("the budget keeps room for the verdict, and the same search goes on with a new one", async () => {
  const { run, start, requests } = await open();
  await expect(start({ budget: { modelCalls: 139 } })).rejects.toThrow("at least 140 model calls");
  const poor = await run({ budget: { modelCalls: 140 } });
  expect(poor).toMatchObject({ status: "budget", modelCalls: 40 });
  const view = await run({ budget: { modelCalls: 150 } });
  expect(view).toMatchObject({ id: poor.id, status: "completed", comparison: { cases: 30 } });
  expect(view.notes.join()).toMatch(/went on from a stop.*left no room/);
  expect(requests.length).toBeLessThanOrEqual(190);
});
