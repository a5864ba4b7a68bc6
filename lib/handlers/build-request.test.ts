import fc from "fast-check";
import { expect, test } from "vitest";
import { buildRequest } from "./build-request";

const build = (handler, input, parameters = ["id", "q", "tags"]) =>
  buildRequest(
    {
      kind: "http",
      method: "GET",
      headers: {},
      ...handler,
      url: `https://a.example${handler.url}`,
    },
    { input, parameters, secretOf: () => "s3cret/+" },
  );

test("whatever an argument holds, it stays text in its own place", () => {
  const pieces = fc.constantFrom(
    "/",
    "..",
    "?",
    "#",
    "&",
    "=",
    "%2e",
    "\\",
    '"',
    "{q}",
    `\${KEY}`,
    " ",
    "é",
  );
  const texts = fc.array(pieces, { minLength: 1 }).map((all) => all.join(""));
  const handler = { method: "POST", url: "/users/{id}/notes?q={id}", body: { note: "On {id}" } };
  fc.assert(
    fc.property(
      texts.filter((id) => id !== ".."),
      (id) => {
        const { url, body } = build(handler, { id });
        const { origin, pathname, searchParams } = new URL(url);
        expect(origin).toBe("https://a.example");
        expect(pathname.split("/").map(decodeURIComponent)).toEqual(["", "users", id, "notes"]);
        expect([...searchParams]).toEqual([["q", id]]);
        expect(JSON.parse(body)).toEqual({ note: `On ${id}` });
      },
    ),
    { seed: 1 },
  );
});

test.each([{ id: ".." }, { id: "." }, { id: "" }, { id: null }, {}])(
  "%j names no resource",
  (input) => {
    expect(() => build({ url: "/users/{id}" }, input)).toThrow(/needs \{id\}/);
  },
);

test.each([
  ["/?q={q}&t={tags}", { tags: ["a", "b"] }, "/?t=a&t=b"],
  ["/?t={tags,}", { tags: ["a", "b"] }, "/?t=a%2Cb"],
  [`/?key=\${KEY}`, { q: { from: 1 }, invented: 1 }, "/?key=s3cret%2F%2B&q%5Bfrom%5D=1"],
])("the query of %s", (url, input, expected) => {
  expect(build({ url }, input).url).toBe(`https://a.example${expected}`);
});

test("a body keeps types, drops what was not given, and defaults to the unused arguments", () => {
  const post = { method: "POST", url: "/{id}" };
  const input = { id: 7, tags: ["a"] };
  const body = { n: "{id}", q: "{q}", query: "{user{id}} {name}" };
  expect(build({ ...post, body }, input).body).toBe('{"n":7,"query":"{user7} {name}"}');
  expect(build(post, input).body).toBe('{"tags":["a"]}');
  const headers = { "Content-Type": "application/x-www-form-urlencoded", "X-Q": "{q}" };
  expect(build({ ...post, headers }, input)).toMatchObject({
    body: "tags=a",
    headers: [expect.anything()],
  });
});
