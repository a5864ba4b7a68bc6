import { expect, onTestFinished, test } from "vitest";
import { answerTo } from "@/test-support/mcp/echo-server.mjs";
import { startScriptedServer } from "@/test-support/mcp/servers";
import { connectServers, serveForTest, withProject } from "@/test-support/real-tools";
import { converse } from "@/test-support/sandbox";
import { openWhetstone } from "@/test-support/whetstone";

async function open(server) {
  const whetstone = await openWhetstone();
  return withProject(whetstone, { sources: await connectServers(whetstone, { server }) });
}

test("text and an image beside structured content are kept, and the output schema still holds", async () => {
  const outputSchema = { type: "object", required: ["m"] };
  const text = { type: "text", text: "The gauge is being repaired." };
  const server = await startScriptedServer("new", (method) =>
    method === "tools/list"
      ? { tools: [{ name: "tide", inputSchema: { type: "object" }, outputSchema }] }
      : {
          content: [text, { type: "image", mimeType: "image/png", data: "AAAA" }],
          structuredContent: { m: 4 },
        },
  );
  onTestFinished(server.close);
  const trial = await (await open({ url: `${server.origin}/mcp` })).trial("tide");
  expect(trial.reply.value).toEqual({
    content: [text, { type: "image", mimeType: "image/png", omitted: "3 bytes" }],
    structuredContent: { m: 4 },
  });
  const { toolbox } = await converse("");
  expect(await toolbox.validateOutput({ outputSchema }, trial.reply.value)).toEqual([]);
});

const overHttp = (type, frame) => async () => {
  const { origin } = await serveForTest(({ body }, response) => {
    const answer = answerTo(body);
    if (!answer) return response.writeHead(202).end();
    return response.writeHead(200, { "content-type": type }).end(frame(answer), "latin1");
  });
  return { url: origin };
};
const ECHO = new URL("../../../test-support/mcp/echo-server.mjs", import.meta.url);
const LATIN1_SERVER = `import("${ECHO}").then(({ answerTo }) => readline.createInterface(process.stdin)
  .on("line", (line) => process.stdout.write("Café\\n" + answerTo(line) + "\\n", "latin1")))`;

test.each([
  ["JSON", overHttp("application/json", (answer) => answer)],
  ["a stream", overHttp("text/event-stream", (answer) => `data: ${answer}\n\n`)],
  ["stdio", async () => ({ command: process.execPath, args: ["-e", LATIN1_SERVER] })],
])("a result that is not UTF-8 fails and says so, over %s", async (_, start) => {
  const { call } = await open(await start());
  expect(await call("echo", { value: "plain", id: -1 })).toMatchObject({ ok: true });
  expect((await call("echo", { value: "é", id: -1 })).error.message).toMatch(/not UTF-8/);
});
