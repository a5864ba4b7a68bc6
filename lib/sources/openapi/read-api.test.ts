import { expect, test } from "vitest";
import { looksLikeOpenApi } from "@/lib/domain/document-kinds";
import { toolListOf } from "@/lib/schema/api-tool-list";
import { notesApi } from "@/test-support/notes-api";
import { serveForTest, withProject } from "@/test-support/real-tools";
import { openWhetstone } from "@/test-support/whetstone";
import { readApi } from "./read-api";

const read = (text) => readApi({ path: "api.yaml", text });

test("operations become tools that make the API's own requests, and no reference is fetched", async () => {
  const { origin, requests } = await serveForTest();
  const api = read(notesApi(origin));
  expect(api.warnings).toEqual([
    expect.stringMatching(/POST \/notes\/\{id\} is left out: its body is multipart/),
    expect.stringMatching(/people\.json.*not fetched/),
  ]);
  const whetstone = await openWhetstone();
  await whetstone.api.secrets.set({ scope: origin, name: "API_KEY", value: "k" });
  const sources = [{ kind: "files", id: "api", files: [toolListOf(api, api.operations)] }];
  const { analysis, call } = await withProject(whetstone, {
    sources,
    hosts: [{ origin, on: true }],
  });
  expect(analysis.problems).toEqual([]);
  expect(analysis.tools).toMatchObject([
    { name: "listNotes", description: "List the notes" },
    {
      name: "put_notes_id",
      inputSchema: { required: ["id", "text"] },
      outputSchema: { type: "object" },
    },
  ]);
  expect(requests).toEqual([]);

  await call("listNotes", { tags: ["a", "b"], page_size: 5 });
  await call("put_notes_id", { id: "a/b", id_: "new", text: null, replies: [{ text: "Yes" }] });
  expect(requests).toMatchObject([
    { method: "GET", url: "/v1/notes?tags=a,b&page%5Bsize%5D=5" },
    {
      method: "PUT",
      url: "/v1/notes/a%2Fb",
      headers: { "x-key": "k" },
      body: '{"id":"new","text":null,"replies":[{"text":"Yes"}]}',
    },
  ]);
});

test("a BOM and CRLF change nothing", () => {
  const text = notesApi("https://a.example");
  const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(looksLikeOpenApi(saved)).toBe(true);
  expect(read(saved)).toEqual(read(text));
});

test.each([
  ['swagger: "2.0"', /convert it first/],
  ["openapi: 3.1.0\npaths: {}", /no operation/],
  ["openapi: 3.1.0\npaths:\n  - a\n b: [", /not valid YAML.*line \d/],
  ["openapi: 3.1.0\npaths: { /a: { $ref: '#/paths/~1a' } }", /\/a is left out/],
])("%j is refused with the cause", (text, cause) => expect(() => read(text)).toThrow(cause));
