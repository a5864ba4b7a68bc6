import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import {
  InvalidGrantError,
  InvalidTokenError,
} from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import {
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

export const INSTRUCTIONS = "Call whoami before anything else.";

/** The MCP SDK's example provider, which signs anyone in, with refresh tokens that work once. */
class RefreshingProvider extends DemoInMemoryAuthProvider {
  refreshTokens = new Map<string, object>();
  refreshes = 0;

  withRefreshToken(tokens) {
    const refresh_token = randomUUID();
    this.refreshTokens.set(refresh_token, this.tokens.get(tokens.access_token));
    return { ...tokens, refresh_token };
  }

  async exchangeAuthorizationCode(...given) {
    return this.withRefreshToken(await super.exchangeAuthorizationCode(...given));
  }

  async exchangeRefreshToken(_client, refreshToken) {
    const grant = this.refreshTokens.get(refreshToken);
    if (!this.refreshTokens.delete(refreshToken)) throw new InvalidGrantError("Unknown token");
    this.refreshes += 1;
    const token = randomUUID();
    this.tokens.set(token, { ...grant, token });
    return this.withRefreshToken({ access_token: token, token_type: "bearer" });
  }

  verifyAccessToken(token) {
    return super
      .verifyAccessToken(token)
      .catch(() => Promise.reject(new InvalidTokenError("Expired")));
  }
}

async function listen() {
  const app = createMcpExpressApp();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  return { app, server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** A hosted MCP server and its authorization server, on two origins, both made of the MCP SDK's own parts. */
export async function startOAuthServer() {
  const [mcp, authorization] = await Promise.all([listen(), listen()]);
  const url = new URL("/mcp", mcp.origin);
  const provider = new RefreshingProvider((resource) => resource?.href === url.href);
  const headersSeenByIssuer: object[] = [];
  const router = mcpAuthRouter({
    provider,
    issuerUrl: new URL(authorization.origin),
    resourceServerUrl: url,
  });
  authorization.app.use((request, _response, next) => {
    headersSeenByIssuer.push(request.headers);
    next();
  }, router);
  mcp.app.get("/.well-known/oauth-protected-resource/mcp", router);
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(url);
  mcp.app.post(
    "/mcp",
    requireBearerAuth({ verifier: provider, resourceMetadataUrl }),
    async (request, response) => {
      const server = new McpServer(
        { name: "hosted", version: "1" },
        { instructions: INSTRUCTIONS },
      );
      server.registerTool("whoami", { description: "Says who is signed in." }, ({ authInfo }) => ({
        content: [{ type: "text", text: `You hold ${authInfo?.token}` }],
      }));
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      await server.connect(transport);
      await transport.handleRequest(request, response, request.body);
    },
  );
  return {
    url: url.href,
    issuer: authorization.origin,
    provider,
    headersSeenByIssuer,
    expireTokens: () => provider.tokens.clear(),
    close() {
      for (const { server } of [mcp, authorization]) server.close().closeAllConnections();
    },
  };
}
