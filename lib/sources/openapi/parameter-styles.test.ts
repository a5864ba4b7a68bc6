import { expect, test } from "vitest";
import { toolListOf } from "@/lib/schema/api-tool-list";
import { serveForTest } from "@/test-support/real-tools";
import { converse } from "@/test-support/sandbox";
import { readApi } from "./read-api";

const read = (paths, url = "https://a.example") =>
  readApi({
    path: "api.json",
    text: JSON.stringify({ openapi: "3.1.1", servers: [{ url }], paths }),
  });

/** Imports one operation, and gives a way to call it that returns what the server received. */
async function importOperation(operation, path = "/paint") {
  const { origin } = await serveForTest();
  const api = read({ [path]: { post: { operationId: "paint", ...operation } } }, origin);
  const { path: file, text } = toolListOf(api, api.operations);
  const { call } = await converse({ [file]: text }, { hosts: [origin] });
  return (input) => call("paint", input).then((reply) => reply.value ?? reply.error);
}

const VALUES = ["red", ["red", "tan"], { R: 1, G: 2 }];

test.each([
  ["path", undefined, undefined, ["red", "red,tan", "R,1,G,2"]],
  ["path", "simple", true, ["red", "red,tan", "R=1,G=2"]],
  ["path", "label", false, [".red", ".red,tan", ".R,1,G,2"]],
  ["path", "label", true, [".red", ".red.tan", ".R=1.G=2"]],
  ["path", "matrix", false, [";c=red", ";c=red,tan", ";c=R,1,G,2"]],
  ["path", "matrix", true, [";c=red", ";c=red;c=tan", ";R=1;G=2"]],
  ["query", undefined, undefined, ["c=red", "c=red&c=tan", "R=1&G=2"]],
  ["query", "form", false, ["c=red", "c=red,tan", "c=R,1,G,2"]],
  ["query", "spaceDelimited", undefined, ["c=red", "c=red%20tan", "c=R%201%20G%202"]],
  ["query", "pipeDelimited", undefined, ["c=red", "c=red%7Ctan", "c=R%7C1%7CG%7C2"]],
  ["query", "deepObject", true, ["c=red", "c%5B0%5D=red&c%5B1%5D=tan", "c%5BR%5D=1&c%5BG%5D=2"]],
  ["header", undefined, undefined, ["red", "red,tan", "R,1,G,2"]],
  ["header", "simple", true, ["red", "red,tan", "R=1,G=2"]],
  ["cookie", undefined, undefined, ["c=red", "c=red; c=tan", "R=1; G=2"]],
  ["cookie", "form", false, ["c=red", "c=red,tan", "c=R,1,G,2"]],
])("in a %s, with style %s and explode %s", async (place, style, explode, expected) => {
  const parameters = [{ name: "c", in: place, style, explode, schema: {} }];
  const send = await importOperation({ parameters }, place === "path" ? "/{c}" : "/");
  const received = await Promise.all(VALUES.map((c) => send({ c })));
  const written = received.map(
    ({ url, headers }) => headers.c ?? headers.cookie ?? url.replace(/^\/\??/, ""),
  );
  expect(written).toEqual(expected);
});

test("JSON content, nullable lists, reserved characters and cookies that were not given", async () => {
  const json = { "application/json": { schema: {} } };
  const send = await importOperation({
    parameters: [
      { name: "where", in: "query", content: json },
      { name: "ids", in: "query", explode: false, schema: { type: ["array", "null"] } },
      { name: "to", in: "query", allowReserved: true, schema: { type: "string" } },
      { name: "X-Note", in: "header", content: json },
      { name: "theme", in: "cookie", schema: { type: "string" } },
      { name: "lang", in: "cookie", schema: { type: "string" } },
    ],
  });
  const input = { where: { a: [1] }, ids: ["x,y", 2], to: "a/b&c", "X-Note": "hi", lang: "a; b=c" };
  expect(await send(input)).toMatchObject({
    url: "/paint?where=%7B%22a%22%3A%5B1%5D%7D&ids=x%2Cy,2&to=a/b%26c",
    headers: { "x-note": '"hi"', cookie: "lang=a%3B%20b%3Dc" },
  });
  expect(await send({ ids: null })).toMatchObject({ url: "/paint" });
});

test("a form's fields follow their encoding", async () => {
  const form = {
    schema: { type: "object", properties: { tags: {}, meta: {} } },
    encoding: { tags: { explode: false }, meta: { style: "deepObject" } },
  };
  const content = { "application/x-www-form-urlencoded": form };
  const send = await importOperation({ requestBody: { content } });
  const { body } = await send({ tags: ["a", "b"], meta: { k: "v" } });
  expect(body).toBe("tags=a,b&meta%5Bk%5D=v");
});

test.each([
  [["a|b"], /"\|", the list's separator/],
  [["a", null], /null/],
  [[["a"]], /inside another/],
  [["\ud83d"], /half of a Unicode character/],
])("%j fails instead of arriving as another value", async (c, cause) => {
  const parameters = [{ name: "c", in: "query", style: "pipeDelimited", schema: {} }];
  expect((await (await importOperation({ parameters }))({ c })).message).toMatch(cause);
});

test("names stay whole, and examples and an operation's own server are kept", () => {
  const parameters = [
    { name: "a", in: "query", schema: { type: "string", example: "x" } },
    { name: "b", in: "query", schema: { type: "string" }, examples: { one: { value: "y" } } },
  ];
  const schema = { type: "object", properties: { c: {} }, example: { c: 3 } };
  const requestBody = { content: { "application/json": { schema } } };
  const api = read({
    "/cats": { post: { operationId: "findAll", parameters, requestBody } },
    "/dogs#all": { get: { operationId: "findAll", servers: [{ url: "https://b.example/v2/" }] } },
  });
  expect(JSON.parse(toolListOf(api, api.operations).text).tools).toMatchObject([
    {
      name: "findAll",
      inputSchema: {
        properties: { a: { examples: ["x"] }, b: { examples: ["y"] }, c: { examples: [3] } },
      },
    },
    { name: "findAll_2", whetstone: { handler: { url: "https://b.example/v2/dogs" } } },
  ]);
});
