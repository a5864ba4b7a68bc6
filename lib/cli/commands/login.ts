import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { SIGN_IN_CALLBACK, signInEntry } from "@/lib/domain/mcp-sign-in";
import { originIn } from "@/lib/domain/origins";
import { SIGN_IN_MS } from "@/lib/server/network/sign-ins";
import { InputError, messageOf } from "@/lib/utils/errors";
import { network } from "../input/connect-tools";
import { localSignIns } from "../input/local-sign-ins";
import { oneLine } from "../output/terminal";

const PLAIN_TEXT = { "content-type": "text/plain; charset=utf-8", connection: "close" };

export async function login(url: string): Promise<void> {
  requireUrl(url);
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const callback = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SIGN_IN_CALLBACK}`;
  try {
    const page = await network.beginSignIn({ url, headers: {} }, callback);
    const state = new URL(page).searchParams.get("state");
    console.error("To sign in, open this page in a browser on this machine:");
    console.log(oneLine(page));
    await new Promise<void>((resolve, reject) => {
      const late = new InputError("Nobody signed in within 10 minutes.");
      setTimeout(reject, SIGN_IN_MS, late).unref();
      server.on("request", (request, response) => {
        const query = Object.fromEntries(new URLSearchParams(request.url?.split("?")[1]));
        if (query.state !== state) return void response.writeHead(404, PLAIN_TEXT).end();
        const answer = (status: number, text: string, then: () => void): void =>
          void response.writeHead(status, PLAIN_TEXT).end(text, then);
        network.finishSignIn(query).then(
          () => answer(200, "Signed in. You can close this tab.", resolve),
          (error) => answer(400, messageOf(error), () => reject(error)),
        );
      });
    });
    console.error(`Signed in to ${oneLine(url)}.`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

export async function logout(url: string): Promise<void> {
  requireUrl(url);
  const { name, scope } = signInEntry(url);
  const isSignedIn = (await localSignIns.all()).some(
    (one) => one.name === name && one.scope === scope,
  );
  if (!isSignedIn) throw new InputError(`There is no sign-in to ${url}.`);
  await localSignIns.remove({ name, scope });
  console.error(`Signed out of ${oneLine(url)}.`);
}

function requireUrl(url: string): void {
  if (originIn(url)) return;
  throw new InputError("Give the MCP server's URL, such as https://mcp.example.com/mcp.");
}
