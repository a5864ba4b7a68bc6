import { describe, expect, it } from "vitest";
import { readAll } from "@/test-support/transcripts";
import { timelineOf } from "../../timeline/timeline";

const readLines = (records) => readAll(records.map((each) => JSON.stringify(each)).join("\n"));

describe("Claude Code", () => {
  let second = 10;
  const line = (type, message, rest) => ({
    type,
    sessionId: "s",
    uuid: `u${++second}`,
    timestamp: new Date(second * 1_000).toISOString(),
    message: { role: type, ...message },
    ...rest,
  });
  const usage = { input_tokens: 2, cache_read_input_tokens: 98, output_tokens: 7 };
  const use = (id, name) =>
    line("assistant", { id: "m1", usage, content: [{ type: "tool_use", id, name, input: {} }] });
  const result = (id, content) =>
    line("user", { content: [{ type: "tool_result", tool_use_id: id, content }] });
  const session = [
    { type: "file-history-snapshot", snapshot: {} },
    line("user", { content: "<command-name>/clear</command-name>" }),
    line("user", { content: "Read the log" }),
    use("a", "Bash"),
    result("a", "Error: this is what the log says"),
    use("b", "mcp__shop__get_order"),
    line("user", { content: "A skill's text" }, { isMeta: true }),
    result("b", "Order 17 not found"),
    line("assistant", { id: "m2", model: "claude", content: [{ type: "text", text: "No luck." }] }),
  ];

  it("joins the records of a reply, and counts its tokens once", async () => {
    const { runs, calls, usages, diagnoses } = await readLines([...session, ...session]);
    expect(runs).toHaveLength(1);
    expect(timelineOf(runs[0].events)).toMatchObject({ question: "Read the log", untimed: false });
    expect(calls).toMatchObject([
      { step: 1, outcome: "ok" },
      { step: 1, outcome: "tool-error" },
    ]);
    expect(usages).toMatchObject([{ inputTokens: 100, outputTokens: 7 }]);
    expect(diagnoses.map(({ kind }) => kind)).toEqual(["unrecovered-error"]);
  });

  it("keeps a sub-agent apart, and reports failed requests and unknown records", async () => {
    const side = { isSidechain: true, agentId: "x" };
    const { conversations, diagnoses } = await readLines([
      line("user", { content: "Go" }),
      line("user", { content: "Search" }, side),
      line("assistant", { content: "API Error: 529" }, { ...side, isApiErrorMessage: true }),
      { type: "hologram", sessionId: "s" },
    ]);
    expect(conversations).toHaveLength(2);
    expect(diagnoses.map(({ kind }) => kind)).toEqual(["unread-content", "provider-error"]);
  });
});

describe("Codex", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const message = (role, text) =>
    item({ type: "message", role, content: [{ type: "input_text", text }] });
  const count = (output_tokens) => ({
    type: "event_msg",
    payload: { type: "token_count", info: { last_token_usage: { output_tokens } } },
  });
  const patch = item({ type: "custom_tool_call", call_id: "a", name: "apply_patch", input: "***" });
  const failed = item({ type: "custom_tool_call_output", call_id: "a", output: "Exit code: 1" });
  const answer = message("assistant", "It did not apply.");

  it.each([
    ["before", [count(5), patch, failed, count(5), count(9), answer]],
    ["after", [patch, count(5), failed, count(5), answer, count(9)]],
  ])("reads a rollout with token counts %s each reply", async (_where, records) => {
    const { runs, calls } = await readLines([
      { type: "session_meta", payload: { id: "s" } },
      message("user", "<environment_context>/shop</environment_context>"),
      message("user", "Fix it"),
      { type: "event_msg", payload: { type: "user_message", message: "Fix it" } },
      ...records,
    ]);
    expect(timelineOf(runs[0].events).question).toBe("Fix it");
    expect(calls).toMatchObject([{ name: "apply_patch", outcome: "tool-error" }]);
    expect(runs[0].events.flatMap(({ usage }) => usage?.outputTokens ?? [])).toEqual([5, 9]);
  });

  it("reads the events of `codex exec`", async () => {
    const done = (item) => ({ type: "item.completed", item });
    const { calls, diagnoses } = await readLines([
      { type: "thread.started", thread_id: "t" },
      done({ id: "1", type: "command_execution", command: "make", status: "failed" }),
      done({ id: "2", type: "hologram" }),
    ]);
    expect(calls).toMatchObject([{ arguments: { command: "make" }, outcome: "tool-error" }]);
    expect(diagnoses.map(({ kind }) => kind)).toEqual(["unread-content", "unrecovered-error"]);
  });
});
