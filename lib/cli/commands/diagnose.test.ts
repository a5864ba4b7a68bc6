import { expect, it } from "vitest";
import { runIn, writeFolder } from "@/test-support/exported-agent";
import { BINARY } from "@/test-support/serve";
import { calls, LOST_PARCEL, says, user } from "@/test-support/transcripts";

function diagnose(lines, ...flags) {
  const text = lines
    .map((line) => (typeof line === "string" ? line : JSON.stringify(line)))
    .join("\n");
  return runIn(writeFolder([{ path: "log.jsonl", text }]), process.execPath, [
    BINARY,
    "diagnose",
    "log.jsonl",
    ...flags,
  ]);
}

it("says what went wrong and where, and marks its guesses", async () => {
  const { code, stdout } = await diagnose([LOST_PARCEL]);
  expect(stdout).toMatch(/turn 2, step 2 {2}Claimed action \(heuristic\)\n.*I've sent you/);
  expect(stdout).toMatch(/1 transcript, 2 calls, 0 failed, 2 findings\n$/);
  expect(code).toBe(1);
});

it("gives one JSON value for many lines, with arguments as the model wrote them", async () => {
  const wrong = {
    tools: LOST_PARCEL.tools,
    messages: [user("Where is order 7?"), ...calls("get_shipment", { order_id: 7 }, "sent")],
  };
  const { stdout, stderr } = await diagnose(
    [[user("Hi")], wrong, "{oops", [user("Hi"), ...calls("a", "{", "?")]],
    "--json",
  );
  expect(JSON.parse(stdout)).toMatchObject({
    calls: [
      { name: "get_shipment", arguments: { order_id: 7 }, outcome: "invalid-arguments" },
      { name: "a", arguments: "{", outcome: "malformed-json" },
    ],
    findings: [{ kind: "invalid-arguments", transcript: "line 2" }, { kind: "malformed-call" }],
    problems: [{ place: "line 3" }],
  });
  expect(stderr).toMatch(/^error: log.jsonl: line 3: /);
});

it("says what it left out on purpose, without failing", async () => {
  const { code, stdout } = await diagnose([[user("Hi"), { type: "web_search_call" }, says("Hi.")]]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^note: .*`web_search_call`/)]);
});

it("exits with 0 for a healthy transcript, and with 2 for none", async () => {
  expect((await diagnose([[user("Hi"), says("Hello.")]])).code).toBe(0);
  expect(await diagnose(["hello"], "--json")).toMatchObject({ code: 2, stdout: "" });
  expect(await diagnose([])).toMatchObject({
    code: 2,
    stderr: "error: log.jsonl holds no transcript.\n",
  });
});
