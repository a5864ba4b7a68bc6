import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Message } from "@/lib/domain/message";
import type { Delta } from "@/lib/domain/model";
import { askMatcher, specOf } from "@/test-support/ask-matcher";
import { noDatasets } from "@/test-support/datasets";
import { bfclQuestions, inHalf, rightToolRate } from "@/test-support/tool-choice";
import { createMatcher } from "./matcher";

const takes = (name: string, more: JsonObject = {}): JsonObject => ({
  type: "object",
  properties: { [name]: { type: "string" }, ...more },
  required: [name],
});
const tools = [
  specOf("get_weather", "The weather in a city", takes("city", { days: { type: "integer" } })),
  specOf("find_company", "Finds a company by name", takes("name")),
  specOf("list_invoices", "A company's invoices", takes("company_id")),
];

const user = (text: string): Message => ({ role: "user", text });
const failure = (error: string, more: JsonObject = {}) => ({
  error,
  message: "It broke.",
  ...more,
});

/** A step's calls and their results. A result with an `error` is a failure. */
function exchange(
  ...calls: [name: string, input: JsonObject | string, content: Json][]
): Message[] {
  return [
    {
      role: "assistant",
      parts: calls.map(([name, input], at) => ({
        type: "call",
        id: `c${at}`,
        name,
        arguments: typeof input === "string" ? input : JSON.stringify(input),
      })),
    },
    {
      role: "tool",
      results: calls.map(([name, , content], at) => ({
        callId: `c${at}`,
        name,
        content,
        isError: "error" in Object(content),
      })),
    },
  ];
}

const callsFor = async (...ask: Parameters<typeof askMatcher>) => (await askMatcher(...ask)).calls;
const oslo: [string, JsonObject] = ["get_weather", { city: "Oslo" }];
const lima: [string, JsonObject] = ["get_weather", { city: "Lima" }];

describe("choosing", () => {
  test.each([
    ["What's the weather in Oslo and Lima?", [oslo, lima]],
    ["Get the weather in Oslo. Also, what's the weather in Lima?", [oslo, lima]],
    [
      "Find the company Acme, and get the weather in Oslo",
      [["find_company", { name: "Acme" }], oslo],
    ],
    ["Get the weather in Oslo but don't list invoices", [oslo]],
    ["Find Acme", [["find_company", { name: "Acme" }]]],
    ["Get me a sandwich", []],
    ["Thanks!", []],
  ])("%s", async (question, calls) => expect(await callsFor(tools, question)).toEqual(calls));

  test("goes by the descriptions as they stand", async () => {
    const pick = async (first: string, second: string) =>
      (await callsFor([specOf("one", first), specOf("two", second)], "Any umbrellas?")).map(
        ([name]) => name,
      );
    expect(await pick("Umbrellas", "Hats")).toEqual(["one"]);
    expect(await pick("Hats", "Umbrellas")).toEqual(["two"]);
    expect(await pick("Hats. Do not use for umbrellas.", "Coats")).toEqual([]);
  });

  test("prefers reading where no change is asked for", async () => {
    const pair = [specOf("set_volume"), specOf("get_volume")];
    expect(await callsFor(pair, "What is the volume?")).toEqual([["get_volume", {}]]);
    expect(await callsFor(pair, "Change the volume")).toEqual([["set_volume", {}]]);
  });

  test("leaves a question of fact to a web search", async () => {
    const search = specOf("browse", "Searches the web", takes("query"));
    expect(await callsFor([...tools, search], "Where is Timbuktu?")).toEqual([
      ["browse", { query: "Timbuktu" }],
    ]);
  });

  test("honours the tool choice", async () => {
    expect(await callsFor(tools, "Weather in Oslo", { toolChoice: "none" })).toEqual([]);
    expect(await callsFor(tools, "Hello", { toolChoice: "required" })).toHaveLength(1);
    const forced = await callsFor(tools, "Weather in Oslo", {
      toolChoice: { toolId: "find_company" },
    });
    expect(forced).toEqual([["find_company", { name: "Oslo" }]]);
  });

  test("makes one call a step when parallel calls are off", async () => {
    const said = [user("Weather in Oslo and Lima")];
    const options = { parallelToolCalls: false };
    expect(await callsFor(tools, said, options)).toEqual([oslo]);
    said.push(...exchange([...oslo, "cold"]));
    expect(await callsFor(tools, said, options)).toEqual([lima]);
    said.push(...exchange([...lima, "mild"]));
    expect((await askMatcher(tools, said, options)).text).toMatch(/cold.*mild/s);
  });
});

describe("over several turns", () => {
  test("takes a value from an earlier result", async () => {
    const found = exchange(["find_company", { name: "Acme" }, [{ id: "co_9", name: "Acme" }]]);
    const said = [user("Find Acme"), ...found, user("List their invoices")];
    expect(await callsFor(tools, said)).toEqual([["list_invoices", { company_id: "co_9" }]]);
  });

  test("repeats the last call for a new value, and only for one", async () => {
    const said = [user("Weather in Oslo"), ...exchange([...oslo, "cold"])];
    expect(await callsFor(tools, [...said, user("And in Lima?")])).toEqual([lima]);
    for (const remark of ["Thanks!", "Great.", "OK", "Perfect, thanks"]) {
      expect(await callsFor(tools, [...said, user(remark)])).toEqual([]);
    }
  });
});

describe("after a failure", () => {
  const question = user("Weather in Oslo and Lima");

  test.each([
    ["unknown-tool", "get_weather_tool", '{"city":"Lima"}'],
    ["malformed-json", "get_weather", '{"city":"Lima",}'],
    ["truncated", "get_weather", '{"cit'],
    ["invalid-arguments", "get_weather", '{"city":{"value":"Lima"}}'],
  ])("%s: tries that call again, twice at most", async (outcome, name, written) => {
    const failed = exchange([name, written, failure(outcome)]);
    const said = [question, ...exchange([...oslo, "cold"], [name, written, failure(outcome)])];
    expect(await callsFor(tools, said)).toEqual([lima]);
    expect(await callsFor(tools, [...said, ...failed])).toEqual([lima]);
    expect((await askMatcher(tools, [...said, ...failed, ...failed])).text).toMatch(
      /cold.*failed.*It broke/s,
    );
  });

  test("does not retry a tool's own error", async () => {
    const reply = await askMatcher(tools, [
      user("Weather in Oslo"),
      ...exchange([...oslo, failure("tool-error")]),
    ]);
    expect(reply).toMatchObject({ calls: [], text: "`get_weather` (Oslo) **failed**: It broke." });
  });

  test("drops an optional argument that was refused", async () => {
    const refusal = failure("invalid-arguments", {
      issues: [{ path: "days", message: "Too many." }],
    });
    const said = [
      user("Weather in Oslo for 99 days"),
      ...exchange(["get_weather", { city: "Oslo", days: 99 }, refusal]),
    ];
    expect(await callsFor(tools, said)).toEqual([oslo]);
  });

  test("tries again with a value that a sibling call found, and says so when there is none", async () => {
    const refused: [string, JsonObject, Json] = ["list_invoices", {}, failure("invalid-arguments")];
    const both = exchange(["find_company", { name: "Acme" }, { id: "co_9" }], refused);
    expect(await callsFor(tools, [user("Find Acme and list its invoices"), ...both])).toEqual([
      ["list_invoices", { company_id: "co_9" }],
    ]);
    const { text } = await askMatcher(tools, [user("List invoices"), ...exchange(refused)]);
    expect(text).toContain("no value for `company_id`");
  });
});

describe("answering", () => {
  const answer = async (content: Json) =>
    (
      await askMatcher(tools, [
        user("Weather in Oslo: is there wind?"),
        ...exchange([...oslo, content]),
      ])
    ).text;

  test("leads with what was asked", async () => {
    expect(await answer({ sky: "clear", windSpeed: 3 })).toBe(
      "From `get_weather` (Oslo):\n\n- **Wind speed: 3**\n- Sky: clear",
    );
  });

  test("says when a result is empty, and cuts a long one", async () => {
    expect(await answer([])).toContain("nothing came back");
    expect(await answer(Array.from({ length: 500 }, (_, id) => ({ id })))).toContain(
      "and 492 more",
    );
  });

  test("keeps a result's Markdown as text", async () => {
    expect(await answer("![x](http://example.com) <b>")).toContain(
      "!\\[x\\](http://example.com) \\<b>",
    );
  });
});

test("reports its request, streams what it returns, and claims no tokens", async () => {
  const deltas: Delta[] = [];
  const requests: Json[] = [];
  const messages = [user("Weather in Oslo")];
  const reply = await createMatcher().step({
    system: "Be brief.",
    messages,
    tools,
    toolChoice: "auto",
    signal: new AbortController().signal,
    onRequest: (body) => requests.push(body),
    onDelta: (delta) => deltas.push(delta),
  });
  expect(requests).toMatchObject([
    { system: "Be brief.", messages, tools: tools.map(({ name }) => ({ name })) },
  ]);
  expect(deltas.at(-1)).toEqual({
    part: "arguments",
    call: 0,
    name: "get_weather",
    text: '{"city":"Oslo"}',
  });
  expect([reply.finish, reply.usage]).toEqual(["tool-calls", {}]);
});

test("any question gets a reply, and the same one from a fresh copy of the tools", async () => {
  const words = fc.constantFrom(
    "weather",
    "in",
    "Oslo",
    "and",
    ",",
    '"',
    "find",
    "1e999",
    "saying",
    ".",
  );
  const question = fc
    .array(fc.oneof(words, words, fc.string({ unit: "binary" })))
    .map((all) => all.join(" "));
  await fc.assert(
    fc.asyncProperty(question, async (text) => {
      const { parts } = await askMatcher(tools, text);
      expect(parts.length).toBeGreaterThan(0);
      expect((await askMatcher(structuredClone(tools), text)).parts).toEqual(parts);
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe.skipIf(noDatasets)("on held-out BFCL questions", () => {
  const rate = (...categories: string[]) =>
    rightToolRate(inHalf(bfclQuestions(...categories), "held-out"));

  test("calls the right tool and no other", async () => {
    expect(await rate("multiple", "live_multiple")).toBeGreaterThanOrEqual(0.88);
  });

  test("declines most questions that no tool fits", async () => {
    expect(await rate("irrelevance")).toBeGreaterThan(0.5);
  });
});
