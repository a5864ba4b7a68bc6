import { expect, test } from "vitest";
import { createMatcher } from "@/lib/models/matcher/matcher";
import { type Play, playTurn } from "@/test-support/play-turn";

const NAMES = [
  "get_weather",
  "send_email",
  "refund_order",
  "find_order",
  "book_flight",
  "play_song",
];
const tools = Object.fromEntries(NAMES.map((name) => [name, {}]));
const guards = { shortlist: { on: true, tools: 1 } };
const play = (more: Partial<Play>) =>
  playTurn({ tools, guards, prompt: "Will the weather hold?", replies: [], ...more });
const sentIn = ({ requests }) => requests.map((request) => request.tools.map(({ name }) => name));

test("sends the relevant tools and the search tool, and says what it saved", async () => {
  const turn = await play({});
  expect(sentIn(turn)).toEqual([["get_weather", "search_tools"]]);
  const { shortlist } = turn.all("step-start")[0];
  expect(shortlist).toMatchObject({ toolIds: ["get_weather"], of: 6, search: "search_tools" });
  expect(shortlist.tokensSaved).toBeGreaterThan(0);
});

test("does nothing when it is off, or when every tool fits", async () => {
  for (const shortlist of [
    { on: false, tools: 1 },
    { on: true, tools: 6 },
  ]) {
    const turn = await play({ guards: { shortlist } });
    expect(sentIn(turn)).toEqual([NAMES]);
    expect(turn.all("step-start")[0].shortlist).toBeUndefined();
  }
});

test("what a search finds is sent from then on", async () => {
  const turn = await play({
    replies: [[["search_tools", { query: "flights and weather" }]], [["book_flight"]]],
  });
  expect(turn.outcomes).toEqual(["ok", "ok"]);
  expect(turn.ends[0].result).toMatchObject({ found: ["book_flight"] });
  expect(sentIn(turn)[2]).toEqual(["get_weather", "book_flight", "search_tools"]);
});

test("a first step that only searches is not the one that is graded", async () => {
  const turn = await play({
    options: { seed: 1, firstStep: true },
    replies: [[["search_tools", { query: "flight" }]], [["book_flight"]]],
  });
  expect(turn.requests).toHaveLength(2);
  expect(turn.runs).toEqual([]);
});

test("keeps a forced tool, what it depends on, and what the conversation has used", async () => {
  const dependsOn = [{ parameter: "id", tool: "find_order", field: "id" }];
  const turn = await play({
    tools: { ...tools, refund_order: { dependsOn } },
    toolChoice: { toolId: "refund_order" },
    history: [
      { role: "user", text: "Email Ada." },
      { role: "assistant", parts: [{ type: "call", id: "a", name: "play_song", arguments: "{}" }] },
      { role: "tool", results: [{ callId: "a", name: "play_song", isError: false, content: 1 }] },
    ],
  });
  expect(NAMES.filter((name) => !sentIn(turn)[0].includes(name))).toEqual(["book_flight"]);
});

test("the user's own search_tools keeps its name", async () => {
  const turn = await play({ tools: { ...tools, search_tools: {} }, replies: [[["search_tools"]]] });
  expect(sentIn(turn)[0]).toEqual(["get_weather", "more_search_tools"]);
  expect(turn.runs).toMatchObject([{ tool: "search_tools" }]);
});

test("embeddings find a tool that shares no word with the question", async () => {
  const embed = async (texts) =>
    texts.map((text) => Float32Array.from(/song|tune/.test(text) ? [1, 0] : [0, 1]));
  expect(sentIn(await play({ prompt: "A tune!", embed }))).toEqual([["play_song", "search_tools"]]);
});

test("an embedding model that fails ends the run with its reason, and one that hangs can be stopped", async () => {
  const failed = await play({ embed: () => Promise.reject(new Error("No key.")) });
  expect(failed.end).toMatchObject({ status: "failed", reason: "No key." });
  const stopped = await play({ embed: () => new Promise(() => {}), stopAt: 5 });
  expect(stopped.end.status).toBe("cancelled");
});

test("the matcher searches once when nothing that it was sent fits", async () => {
  const model = createMatcher();
  const misled = async (texts) =>
    texts.map((text) => Float32Array.from(/song|hold/.test(text) ? [1, 0] : [0, 1]));
  const found = await play({ model, embed: misled });
  expect(found.all("call-start").map(({ name }) => name)).toEqual(["search_tools", "get_weather"]);
  const declined = await play({ model, prompt: "Explain quarks." });
  expect(declined.all("call-start").map(({ name }) => name)).toEqual(["search_tools"]);
  expect(declined.end.status).toBe("completed");
});
