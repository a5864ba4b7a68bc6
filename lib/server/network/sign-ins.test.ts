import { expect, onTestFinished, test, vi } from "vitest";
import { startOAuthServer } from "@/test-support/mcp/oauth-server";
import { connectServers, serveForTest, withProject } from "@/test-support/real-tools";
import { openWhetstone } from "@/test-support/whetstone";
import { restrictOutbound } from "./outbound-fetch";
import { createAddressCheck } from "./private-address";

vi.setConfig({ testTimeout: 60_000 });

// The other side is the MCP SDK's own authorization router, bearer check and example provider.
async function open() {
  const hosted = await startOAuthServer();
  onTestFinished(hosted.close);
  const whetstone = await openWhetstone();
  const { connections } = whetstone.api;
  const address = { url: hosted.url, headers: { "X-Team": "harbour" } };
  const begin = () => connections.beginSignIn({ address, origin: "http://localhost:3000" });
  /** Visits the sign-in page, and gives the query that it sends the browser back with. */
  async function visit(page: string) {
    const back = new URL((await fetch(page, { redirect: "manual" })).headers.get("location"));
    expect(back.origin + back.pathname).toBe("http://localhost:3000/oauth/callback");
    return Object.fromEntries(back.searchParams);
  }
  async function signIn() {
    await connections.finishSignIn(await visit(await begin()));
    return withProject(whetstone, {
      sources: await connectServers(whetstone, { hosted: address }),
    });
  }
  return { hosted, whetstone, connections, address, begin, visit, signIn };
}

test("signs in with PKCE for the one resource, and keeps the tokens to itself", async () => {
  const { hosted, whetstone, connections, address, begin, signIn } = await open();
  expect(await connections.listTools(address)).toMatchObject({ needsSignIn: true });
  expect(Object.fromEntries(new URL(await begin()).searchParams)).toMatchObject({
    code_challenge_method: "S256",
    resource: hosted.url,
  });
  expect(await whetstone.api.secrets.list()).toEqual([]);

  const { call, project } = await signIn();
  const [token] = hosted.provider.tokens.keys();
  const reply = await call("whoami");
  expect(reply).toMatchObject({ ok: true, value: expect.stringMatching(/^You hold /) });
  const entries = await whetstone.api.secrets.list();
  expect(entries).toEqual([{ scope: new URL(hosted.url).origin, name: "OAUTH_SIGN_IN_MCP" }]);
  expect(JSON.stringify([reply, project])).not.toContain(token);
  expect(JSON.stringify(hosted.headersSeenByIssuer)).not.toContain("harbour");
  const secretOf = await whetstone.network.secretsOf(entries[0].scope);
  expect(() => secretOf(entries[0].name)).toThrow("is not set");

  await whetstone.api.secrets.remove(entries[0]);
  expect((await call("whoami")).error.message).toMatch(/asks for a sign-in.*Connections/);
});

test("refreshes once for calls that fail together, and asks again when that is refused", async () => {
  const { hosted, signIn } = await open();
  const { call } = await signIn();
  for (const refreshes of [1, 2]) {
    hosted.expireTokens();
    const replies = await Promise.all([1, 2, 3].map(() => call("whoami")));
    expect(replies.map(({ ok }) => ok)).toEqual([true, true, true]);
    expect(JSON.stringify(replies)).not.toContain([...hosted.provider.tokens.keys()][0]);
    expect(hosted.provider.refreshes).toBe(refreshes);
  }
  hosted.expireTokens();
  hosted.provider.refreshTokens.clear();
  expect((await call("whoami")).error).toMatchObject({ status: 401, code: "SIGN_IN" });
});

test("sends the token to no other origin or path", async () => {
  const { hosted, connections, signIn } = await open();
  await signIn();
  const other = await serveForTest((_, response) => response.writeHead(401).end());
  await connections.listTools({ url: `${other.origin}/mcp`, headers: {} });
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  // Express takes this for /mcp, and its secret would have the same name.
  const url = hosted.url.replace("/mcp", "/MCP");
  expect(await connections.listTools({ url, headers: {} })).toMatchObject({ needsSignIn: true });
});

test("takes only the answer to a sign-in that it began, and only once", async () => {
  const { connections, begin, visit } = await open();
  const query = await visit(await begin());
  for (const forged of [{ ...query, state: "other" }, { code: query.code }]) {
    await expect(connections.finishSignIn(forged)).rejects.toThrow("not begun here");
  }
  await connections.finishSignIn(query);
  await expect(connections.finishSignIn(query)).rejects.toThrow("not begun here");

  const mixedUp = { ...(await visit(await begin())), iss: "https://other.example" };
  await expect(connections.finishSignIn(mixedUp)).rejects.toThrow(/did not finish.*issuer/i);
  const { state } = await visit(await begin());
  await expect(connections.finishSignIn({ state, error: "access_denied" })).rejects.toThrow(
    "The sign-in was refused: access_denied.",
  );
});

test("obeys the outbound rules on the way to the authorization server", async () => {
  const { hosted, begin } = await open();
  restrictOutbound(createAddressCheck(new URL(hosted.url).host));
  onTestFinished(() => restrictOutbound(undefined));
  await expect(begin()).rejects.toThrow(/could not begin.*private/i);
  expect(hosted.headersSeenByIssuer).toEqual([]);
});

test("says to give a token to a server that has no OAuth", async () => {
  const { origin } = await serveForTest((_, response) => response.writeHead(401).end("<html>No"));
  const { api } = await openWhetstone();
  await expect(
    api.connections.beginSignIn({ address: { url: origin, headers: {} }, origin }),
  ).rejects.toThrow(/^OAuth sign-in could not begin: .{1,300} If the server takes a token/);
});
