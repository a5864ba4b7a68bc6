import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { NetworkAccess } from "@/lib/domain/network-access";
import { originIn } from "@/lib/domain/origins";
import { withSecrets } from "@/lib/domain/secret-references";
import type { HttpHandler, ToolSpec } from "@/lib/domain/tool";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { HttpReply, HttpRequest } from "@/lib/sandbox/protocol";
import { shapesOf } from "@/lib/schema/shapes";
import { nestsDeeperThan, propertiesOf } from "@/lib/schema/walk";
import { fromText } from "@/lib/utils/json";
import { networkFailure, statusFailure } from "@/lib/utils/network-failure";
import { buildRequest } from "./build-request";
import { replyText } from "./reply-text";
import { type SendOptions, sendRequest } from "./send-request";

const BINARY = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(octet-stream|pdf|g?zip))/i;

export type HttpAccess = SendOptions & Pick<NetworkAccess, "secretsOf">;

const failed = (error: unknown): HandlerReply => ({ ok: false, error: networkFailure(error) });

function valueIn(text: string): Json {
  const value = fromText(text);
  return nestsDeeperThan(value, LIMITS.nesting) ? text : value;
}

async function replyOf(response: Response): Promise<HandlerReply> {
  const { ok, status, headers } = response;
  const type = headers.get("content-type") ?? "";
  if (ok && BINARY.test(type)) {
    const { byteLength } = await response.arrayBuffer();
    return { ok, value: { status, contentType: type, omitted: `${byteLength} bytes` } };
  }
  const text = await replyText(response);
  if (!ok) return { ok, error: statusFailure(response, text.ok ? text.value : text.error) };
  if (!text.ok) return { ok: false, error: { message: text.error } };
  return { ok, value: text.value === "" ? { status } : valueIn(text.value) };
}

export async function runHttp(
  handler: HttpHandler,
  { inputSchema }: ToolSpec,
  input: JsonObject,
  access: HttpAccess,
): Promise<HandlerReply> {
  try {
    const secretOf = await access.secretsOf(originIn(handler.url) ?? "");
    const shapes = shapesOf(inputSchema, inputSchema);
    const parameters = shapes.flatMap((shape) => Object.keys(propertiesOf(shape)));
    const isOpen = shapes.some((shape) => shape.additionalProperties || shape.patternProperties);
    const request = buildRequest(handler, { input, parameters, isOpen, secretOf });
    return await replyOf(await sendRequest(request, access));
  } catch (error) {
    return failed(error);
  }
}

/** Implements `fetch` for users' code. Secrets in headers are filled in here, hidden from the code. */
export async function fetchForCode(
  request: HttpRequest,
  access: HttpAccess,
  mask: (reply: HttpReply) => HttpReply,
): Promise<HandlerReply> {
  try {
    const secretOf = await access.secretsOf(new URL(request.url).origin);
    const headers = request.headers.map(([name, text]): [string, string] => [
      name,
      withSecrets(text, secretOf),
    ]);
    const response = await sendRequest({ ...request, headers }, access);
    const { url, status, statusText } = response;
    const body = await replyText(response);
    return {
      ok: true,
      value: mask({ url, status, statusText, headers: [...response.headers], body }),
    };
  } catch (error) {
    return failed(error);
  }
}
