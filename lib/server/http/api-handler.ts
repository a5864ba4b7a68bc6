import type { IncomingMessage } from "node:http";
import { OpenAPIHandler } from "@orpc/openapi/node";
import { ORPCError, traverseContractProcedures } from "@orpc/server";
import { RPCHandler, type RPCHandlerOptions } from "@orpc/server/node";
import type { StandardHandlerOptions } from "@orpc/server/standard";
import { LIMITS } from "@/lib/domain/limits";
import { InputError, isInputError, messageFor, messageOf, NotFoundError } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import { RPC_OPTIONS, RPC_PATH, VISITOR_RPC_PATH } from "@/lib/utils/rpc";
import { type OperationMeta, readUpload } from "../api/operation";
import { router } from "../api/router";
import { checkSize } from "../check-input";
import type { Services } from "../services";
import { OTLP_PATH, receiveOtlp } from "../spans/otlp-endpoint";
import type { RequestHandler } from "./front";

type Context = Services & { incoming: IncomingMessage };
type Interceptor = NonNullable<StandardHandlerOptions<Context>["interceptors"]>[number];

/** By path, the limits of the operations that take a file. */
const UPLOAD_LIMITS = new Map<string | undefined, OperationMeta["uploadBytes"]>();
traverseContractProcedures({ router, path: [] }, ({ contract }) => {
  const { route, meta } = contract["~orpc"];
  UPLOAD_LIMITS.set(route.path, meta.uploadBytes);
});

/** Counts as it reads, since a body need not declare its length. */
function limitedBody(incoming: IncomingMessage, limit: number): ReadableStream<Uint8Array> {
  // Leaving the loop must not close the socket, on which the refusal is still to be sent.
  const pieces = incoming.iterator({ destroyOnReturn: false });
  let bytes = 0;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) return controller.close();
      bytes += value.length;
      checkSize(bytes, limit, "The request");
      controller.enqueue(value);
    },
  });
}

/** A file stays a stream, and all else is JSON, whatever content type the client named. */
async function readBody(incoming: IncomingMessage, path: string): Promise<unknown> {
  const uploadLimit = UPLOAD_LIMITS.get(path);
  if (uploadLimit) return limitedBody(incoming, uploadLimit);
  const json = await readUpload(limitedBody(incoming, LIMITS.uploadBytes));
  try {
    return json === "" ? undefined : parseJsonOrThrow(json);
  } catch (error) {
    throw new InputError(`The request's body cannot be read as JSON: ${messageOf(error)}.`);
  }
}

const withBodyAndErrors: Interceptor = async ({ next, request, ...options }) => {
  const body = (): Promise<unknown> => readBody(options.context.incoming, request.url.pathname);
  try {
    return await next({ ...options, request: { ...request, body } });
  } catch (error) {
    if (error instanceof ORPCError && error.status < 500) throw error;
    const code = isInputError(error) ? "BAD_REQUEST" : "INTERNAL_SERVER_ERROR";
    throw new ORPCError(error instanceof NotFoundError ? "NOT_FOUND" : code, {
      message: messageFor(error),
    });
  }
};

const rpcOptions: RPCHandlerOptions<Context> = {
  ...RPC_OPTIONS,
  // A stream or a download is served only at its own address.
  filter: ({ contract }) => contract["~orpc"].route.outputStructure !== "detailed",
  interceptors: [withBodyAndErrors],
};
const RPC_HANDLERS = [
  { prefix: RPC_PATH, handler: new RPCHandler<Context>(router, rpcOptions) },
  {
    prefix: VISITOR_RPC_PATH,
    handler: new RPCHandler<Context>({ shared: router.shared }, rpcOptions),
  },
] as const;

const rest = new OpenAPIHandler<Context>(router, {
  filter: ({ contract }) => contract["~orpc"].route.path !== undefined,
  interceptors: [withBodyAndErrors],
  customErrorResponseBodyEncoder: ({ message }) => ({ error: message }),
  // Written by us, so that a number too long for JavaScript keeps its digits.
  customJsonSerializers: [
    {
      condition: (value) => typeof value === "object" && !(value instanceof Blob),
      serialize: (value) => new Blob([stringifyJson(value)], { type: "application/json" }),
    },
  ],
});

/** Serves every operation under `RPC_PATH`, and each that has a route at its own address too. */
export function withApi(services: Services, pages: RequestHandler): RequestHandler {
  return async (incoming, response) => {
    if (incoming.url?.startsWith("/_next/")) return pages(incoming, response);
    const path = incoming.url?.split("?")[0];
    if (path === OTLP_PATH) return receiveOtlp(incoming, response, services.spans);
    const limit = UPLOAD_LIMITS.get(path) ?? LIMITS.uploadBytes;
    if (Number(incoming.headers["content-length"]) > limit) {
      const error = `The request is over the limit of ${megabytes(limit)}.`;
      response.writeHead(413, { "content-type": "application/json" }).end(stringifyJson({ error }));
      return;
    }
    response.setHeader("cache-control", "no-store");
    const context = { ...services, incoming };
    const rpc = RPC_HANDLERS.find(({ prefix }) => incoming.url?.startsWith(`${prefix}/`));
    const { matched } = rpc
      ? await rpc.handler.handle(incoming, response, { context, prefix: rpc.prefix })
      : await rest.handle(incoming, response, { context });
    if (matched) return;
    response.removeHeader("cache-control");
    await pages(incoming, response);
  };
}
