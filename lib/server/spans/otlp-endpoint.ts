// Not an operation of lib/server/api, because OTLP prescribes its own encodings, statuses and errors.
import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { LIMITS } from "@/lib/domain/limits";
import { nestsDeeperThan } from "@/lib/schema/walk";
import { otlpSpans } from "@/lib/trace/spans/otlp";
import type { RawSpan } from "@/lib/trace/spans/span";
import { MAX_DEPTH } from "@/lib/trace/transcripts/transcript";
import { messageFor, messageOf, NotFoundError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import { OTLP_JSON, OTLP_PROTOBUF, type OtlpEncoding } from "./otlp-encodings";
import type { SpanReceiver } from "./span-receiver";

export const OTLP_PATH = "/v1/traces";

const TOO_LARGE = `The request is over the limit of ${megabytes(LIMITS.transcriptBytes)}. Send smaller batches.`;

/** A request that must not be sent again as it is. */
class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function readBytes(request: IncomingMessage): Promise<Buffer> {
  const compression = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (compression !== "identity" && compression !== "gzip")
    throw new Refusal(415, "Send the request uncompressed, or compressed with gzip.");
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop must not close the socket, on which the refusal is still to be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.transcriptBytes) throw new Refusal(413, TOO_LARGE);
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (compression === "identity") return body;
  return promisify(gunzip)(body, { maxOutputLength: LIMITS.transcriptBytes }).catch((error) => {
    throw error.code === "ERR_BUFFER_TOO_LARGE"
      ? new Refusal(413, TOO_LARGE)
      : new Refusal(400, `The request is not valid gzip: ${messageOf(error)}.`);
  });
}

function decodeSpans(body: Buffer, { decode, contentType }: OtlpEncoding): RawSpan[] {
  try {
    const value = decode(body);
    if (nestsDeeperThan(value, MAX_DEPTH)) throw new Error(`it nests over ${MAX_DEPTH} levels`);
    const spans = otlpSpans(value);
    // OTLP JSON leaves out an empty list.
    if (!spans && stringifyJson(value) !== "{}") throw new Error("it has no `resourceSpans` list");
    return spans ?? [];
  } catch (error) {
    throw new Refusal(400, `The request is not OTLP in ${contentType}: ${messageOf(error)}.`);
  }
}

/** `POST /v1/traces`, as the OTLP/HTTP specification describes it. */
export async function receiveOtlp(
  request: IncomingMessage,
  response: ServerResponse,
  receiver: SpanReceiver,
): Promise<void> {
  const type = request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
  const encoding = [OTLP_JSON, OTLP_PROTOBUF].find(({ contentType }) => contentType === type);
  const { contentType, encode } = encoding ?? OTLP_JSON;
  response.setHeader("content-type", contentType);
  try {
    if (request.method !== "POST") {
      response.setHeader("allow", "POST");
      throw new Refusal(405, "Send spans with POST.");
    }
    if (!encoding) throw new Refusal(415, "Send application/x-protobuf or application/json.");
    const spans = decodeSpans(await readBytes(request), encoding);
    const projectId = request.headers["x-whetstone-project"]?.toString();
    response.end(encode({ partialSuccess: await receiver.receive(spans, projectId) }));
  } catch (error) {
    // After a 503 the exporter sends the spans again, and after a 500 it drops them.
    const status = error instanceof NotFoundError ? 404 : 503;
    response.statusCode = error instanceof Refusal ? error.status : status;
    response.end(encode({ message: error instanceof Refusal ? error.message : messageFor(error) }));
  }
}
