import { expect, it } from "vitest";
import { calls, readAll, says, user } from "@/test-support/transcripts";

const readLines = (lines) => readAll(lines.map((each) => JSON.stringify(each)).join("\n"));

/** The log that an agent leaves of this conversation. */
function logOf(messages) {
  return messages.flatMap((message, index) =>
    message.role === "assistant"
      ? {
          request: { messages: messages.slice(0, index) },
          response: { choices: [{ message }], usage: { prompt_tokens: index } },
        }
      : [],
  );
}

const conversation = (room) => [
  { role: "system", content: "Be brief." },
  user(`Is room ${room} free?`),
  ...calls("get_room", { room }, { free: true }),
  says("Yes."),
  user("Book it"),
  ...calls("book_room", { room }, "Booked"),
  says("I have booked it."),
];

it("joins the mixed requests of two conversations, with each reply's usage", async () => {
  const other = logOf(conversation(5));
  const read = await readLines(logOf(conversation(4)).flatMap((line, at) => [line, other[at]]));
  expect(read.conversations.map(({ length }) => length)).toEqual([2, 2]);
  expect(read.calls.map((call) => call.arguments.room)).toEqual([4, 4, 5, 5]);
  expect(read.usages.map(({ inputTokens }) => inputTokens)).toEqual([2, 4, 6, 8, 2, 4, 6, 8]);
  expect(read.runs[0].setup.system).toBe("Be brief.");
  expect(read.diagnoses).toEqual([]);
});

it("joins requests that were logged without their responses", async () => {
  const read = await readLines(logOf(conversation(4)).map(({ request }) => request));
  expect([read.conversations.length, read.calls.length, read.diagnoses]).toEqual([1, 2, []]);
});

it("joins a retry to the request that failed", async () => {
  const log = logOf(conversation(4));
  const failed = { request: log[1].request, response: { error: { message: "Overloaded" } } };
  const read = await readLines(log.toSpliced(1, 0, failed));
  expect([read.conversations.length, read.calls.length, read.diagnoses]).toEqual([1, 2, []]);
});

it("follows a history that the provider keeps", async () => {
  const call = { type: "function_call", call_id: "a", name: "get_room", arguments: "{}" };
  const result = { type: "function_call_output", call_id: "a", output: "Free" };
  const read = await readLines([
    { request: { input: "Free?" }, response: { id: "r1", output: [call] } },
    {
      request: { previous_response_id: "r1", input: [result] },
      response: { id: "r2", output: [says("Yes.")] },
    },
    {
      request: { previous_response_id: "r2", input: "Thanks" },
      response: { id: "r3", output: [says("Bye.")] },
    },
  ]);
  expect(read.conversations.map(({ length }) => length)).toEqual([2]);
  expect(read.calls).toMatchObject([{ outcome: "ok", result: "Free" }]);
});

it("keeps conversations apart that only share the id of a call", async () => {
  const step = calls("get_room", {}, "Free");
  const [first] = logOf([user("Room 4?"), ...step]);
  const read = await readLines([first, { messages: [user("Room 5?"), ...step] }]);
  expect(read.conversations).toHaveLength(2);
});
