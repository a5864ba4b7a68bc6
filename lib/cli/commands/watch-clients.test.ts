// Agents written with real SDKs run through `watch`, with no change to them.
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { summarize } from "@/lib/trace/summary";
import { command } from "@/test-support/command";
import { python } from "@/test-support/exported-agent";
import { type MockReply, type MockRequest, startMockProvider } from "@/test-support/mock-provider";
import { storedRuns } from "@/test-support/recorder";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone } from "@/test-support/whetstone";

const CLIENTS = join(import.meta.dirname, "../../../test-support/clients");
const KEY = "sk-test-0123456789abcdef";
const STORY = "Tell a story.";
const ANSWERS = ["Sunny in Oslo. Sunny in Rome.", "Sunny in Lima."];

const weatherCall = (city: string) => ({ name: "get_weather", arguments: { city } });

function forecast({ prompt, results }: MockRequest): MockReply {
  if (prompt === STORY) return { text: "Once upon a time, ".repeat(9), stopAfter: 6, end: "hang" };
  if (results.length > 0) return { text: results.join(" ") };
  return { calls: prompt.match(/Oslo|Rome|Lima/g)?.map(weatherCall) };
}

async function watchAgent(line: string, script: (request: MockRequest) => MockReply) {
  const provider = await startMockProvider(script, { apiKey: KEY });
  onTestFinished(provider.close);
  const { origin } = new URL(provider.url);
  const [file, ...words] = line.split(" ");
  const WHETSTONE_DATA_DIR = tempFolder();
  const env = {
    WHETSTONE_DATA_DIR,
    OPENAI_BASE_URL: provider.url,
    // The AI SDK expects the version in the base URL, and Anthropic's own SDKs add it.
    ANTHROPIC_BASE_URL: file === "ai-sdk.mjs" ? provider.url : origin,
    GOOGLE_GEMINI_BASE_URL: origin,
    OPENAI_API_KEY: KEY,
    ANTHROPIC_API_KEY: KEY,
    GEMINI_API_KEY: KEY,
    PYTHONDONTWRITEBYTECODE: "1",
  };
  const program = file.endsWith(".py") ? String(python) : process.execPath;
  const agent = [program, join(CLIENTS, file), ...words];
  const { status, stdout, stderr } = await command(
    ["watch", "--port", "0", "--", ...agent],
    env,
    tempFolder(),
  );
  expect(provider.requests.flatMap(({ refusal }) => refusal ?? [])).toEqual([]);
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain("could not record");

  const { api, runStore } = await openWhetstone({ WHETSTONE_DATA_DIR, DATABASE_URL: "" });
  const [{ id }] = await api.projects.list();
  const { project } = await api.projects.get({ id });
  const { tools } = await api.tools.analyze(project);
  const runs = (await storedRuns(runStore, id)).map((run) => ({
    ...run,
    ...summarize(run.events),
  }));
  expect(JSON.stringify([runs, project])).not.toContain(KEY);
  return { stdout, runs, tools, project, requests: provider.requests };
}

async function checkConversations(line: string): Promise<void> {
  let count = 0;
  const { stdout, runs, tools, project, requests } = await watchAgent(line, (request) =>
    // The SDK retries this by itself.
    ++count === 3 ? { status: 429, headers: { "retry-after-ms": "10" } } : forecast(request),
  );
  expect(JSON.parse(stdout)).toEqual([ANSWERS, ANSWERS]);

  const turn = (answer: string, cities: string[]) => ({
    status: "completed",
    answer,
    calls: cities.map((city) => ({ ...weatherCall(city), toolId: "get_weather", outcome: "ok" })),
  });
  const asked = (question: string) => runs.filter(({ prompt }) => prompt === question);
  const [first, second] = [turn(ANSWERS[0], ["Oslo", "Rome"]), turn(ANSWERS[1], ["Lima"])];
  expect(asked("Oslo and Rome?")).toMatchObject([first, first]);
  expect(asked("And Lima?")).toMatchObject([second, second]);
  expect(new Set(asked("And Lima?").map(({ parent }) => parent?.runId))).toEqual(
    new Set(asked("Oslo and Rome?").map(({ id }) => id)),
  );
  const stories = requests.filter(({ prompt }) => prompt === STORY);
  expect(asked(STORY).map(({ status }) => status)).toEqual(stories.map(() => "cancelled"));
  expect(runs).toHaveLength(4 + stories.length);

  const events = runs.flatMap((run) => run.events);
  const ofType = (wanted: string) => events.filter(({ type }) => type === wanted);
  expect(ofType("step-request")).toHaveLength(requests.length);
  expect(ofType("step-retry")).toMatchObject([{ error: { status: 429 } }]);
  expect(ofType("notice")).toEqual([]);
  expect(JSON.stringify(ofType("call-end")).match(/Sunny in/g)).toHaveLength(6);
  expect(tools).toMatchObject([
    { name: "get_weather", description: "Gives today's weather in a city." },
  ]);
  expect(project.system).toBe("You report the weather.");
}

it.each([
  "openai-chat.mjs",
  "openai-responses.mjs",
  "anthropic.mjs",
  "ai-sdk.mjs openai",
  "ai-sdk.mjs anthropic",
  "google.mjs",
])("records the conversations of %s", checkConversations);

describe.skipIf(!python)("in Python (needs WHETSTONE_PYTHON)", () => {
  it.each(["openai_agents.py", "pydantic_agent.py"])(
    "records the conversations of %s",
    checkConversations,
  );

  it("keeps a handoff in its turn, and gives a sub-agent a conversation of its own", async () => {
    const replies: MockReply[] = [
      { calls: [{ name: "ask_forecaster", arguments: { input: "Rome?" } }] },
      { calls: [weatherCall("Rome")] },
      { text: "Sunny in Rome." },
      { calls: [{ name: "transfer_to_forecaster" }] },
      { calls: [weatherCall("Oslo")] },
      { text: "Sunny in Oslo." },
    ];
    const { stdout, runs, tools, project } = await watchAgent(
      "openai_agents.py team",
      () => replies.shift() ?? {},
    );
    expect(stdout).toBe("Sunny in Oslo.\n");
    const names = ["ask_forecaster", "transfer_to_forecaster", "get_weather"];
    expect(runs).toMatchObject([
      {
        prompt: "Oslo?",
        answer: "Sunny in Oslo.",
        calls: names.map((name) => ({ name, outcome: "ok" })),
      },
      { prompt: "Rome?", answer: "Sunny in Rome.", calls: [weatherCall("Rome")] },
    ]);
    expect(runs.flatMap(({ parent }) => parent ?? [])).toEqual([]);
    expect(tools.map(({ name }) => name)).toEqual(names);
    expect(project.system).toBe("You are the front desk.");
  });

  it("ends a turn at the call that carries its structured output", async () => {
    const report = (city: string) => ({ name: "final_result", arguments: { city } });
    const calls = [weatherCall("Oslo"), report("Oslo"), report("Rome")];
    const { stdout, runs } = await watchAgent("pydantic_agent.py structured", () => ({
      calls: calls.splice(0, 1),
    }));
    expect(stdout).toBe("Oslo Rome\n");
    expect(runs).toMatchObject([
      { prompt: "Oslo?", status: "completed", calls: [weatherCall("Oslo"), report("Oslo")] },
      {
        prompt: "Rome?",
        status: "completed",
        parent: { runId: runs[0].id },
        calls: [{ ...report("Rome"), outcome: "ok" }],
      },
    ]);
    expect(runs[0].events).toContainEqual(expect.objectContaining({ toolChoice: "required" }));
  });
});
