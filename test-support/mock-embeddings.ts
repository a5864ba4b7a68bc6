import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** OpenAI's and Google's embedding APIs on loopback. Texts that match `topic` mean the same. */
export async function startMockEmbeddings(topic: RegExp) {
  const requests: { key?: string; texts: string[] }[] = [];
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    const answer = (status: number, body: unknown) =>
      response.writeHead(status).end(JSON.stringify(body));
    if (!/\/embeddings$|:batchEmbedContents$/.test(url)) return answer(404, {});
    const body = (await json(request)) as { input?; requests? };
    const texts = body.input ?? body.requests.map(({ content }) => content.parts[0].text);
    requests.push({ key: headers.authorization ?? `${headers["x-goog-api-key"] ?? ""}`, texts });
    if (texts.length > 100 || texts.includes("")) {
      return answer(400, { error: { message: "Give 1 to 100 texts, none empty." } });
    }
    const vectors = texts.map((text) => (topic.test(text) ? [3, 0] : [0, 3]));
    const data = vectors.map((embedding, index) => ({ embedding, index })).reverse();
    answer(200, body.input ? { data } : { embeddings: vectors.map((values) => ({ values })) });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
