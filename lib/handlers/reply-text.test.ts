import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/domain/limits";
import { serveForTest } from "@/test-support/real-tools";
import { converse } from "@/test-support/sandbox";

const VALUE = { name: "Café Müller" };
const TEXT = JSON.stringify(VALUE);
const packed = (name) => ({ "content-encoding": name });
const charset = (name) => ({ "content-type": `application/json; charset=${name}` });

/** What an HTTP tool and a tool that uses `fetch` make of the same reply. */
async function repliesTo(headers, body, status = 200) {
  const { origin } = await serveForTest((_, response) =>
    response.writeHead(status, headers).end(body),
  );
  const { call } = await converse(
    `const http = tool({ description: "H", inputSchema: z.object({}),
      whetstone: { handler: { kind: "http", method: "GET", url: "${origin}/" } } });
    const code = tool({ description: "C", inputSchema: z.object({}),
      execute: async () => (await fetch("${origin}/")).json() });`,
    { hosts: [origin] },
  );
  return [await call("http"), await call("code")];
}

test.each([
  [packed("gzip"), gzipSync(TEXT), VALUE],
  [packed("deflate"), deflateSync(TEXT), VALUE],
  [packed("br"), brotliCompressSync(TEXT), VALUE],
  [packed("gzip, BR"), brotliCompressSync(gzipSync(TEXT)), VALUE],
  [{ ...packed("gzip"), ...charset("ISO-8859-1") }, gzipSync(Buffer.from(TEXT, "latin1")), VALUE],
  [charset('"windows-1252"'), Buffer.from([0x22, 0x80, 0x22]), "€"],
  [charset("shift_jis"), Buffer.from([0x22, 0x93, 0xfa, 0x22]), "日"],
  [charset("utf-16"), Buffer.from(`\uFEFF${TEXT}`, "utf16le"), VALUE],
  [charset("utf-16"), Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16(), VALUE],
  [{}, Buffer.from(`\uFEFF${TEXT}`), VALUE],
])("a reply with %j comes through exactly", async (headers, body, value) => {
  expect(await repliesTo(headers, body)).toMatchObject([{ value }, { value }]);
});

test.each([
  [{}, Buffer.from(TEXT, "latin1"), /not valid UTF-8 text/],
  [charset("klingon"), TEXT, /charset "klingon"/],
  [packed("gzip"), TEXT, /not valid gzip data/],
  [packed("gzip"), gzipSync(TEXT).subarray(0, -12), /not valid gzip data/],
  [packed("zstd"), Buffer.from([0x28, 0xb5, 0x2f, 0xfd]), /Content-Encoding: zstd/],
  [packed("gzip"), gzipSync(Buffer.alloc(LIMITS.resultBytes + 1, "a")), /over the limit/],
])("a reply with %j that cannot be read fails and says why", async (headers, body, cause) => {
  const failure = { error: { message: expect.stringMatching(cause) } };
  expect(await repliesTo(headers, body)).toMatchObject([failure, failure]);
});

test("an error's status and text survive compression, and an empty body is no error", async () => {
  const [busy] = await repliesTo(packed("gzip"), gzipSync("Busy"), 503);
  expect(busy.error).toMatchObject({ status: 503, message: "HTTP 503: Busy" });
  const [empty] = await repliesTo({ ...packed("gzip"), "content-length": 0 }, "");
  expect(empty.value).toEqual({ status: 200 });
});
