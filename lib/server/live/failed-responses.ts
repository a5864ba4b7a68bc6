import type { ModelError } from "@/lib/domain/model";
import type { WireFormat } from "@/lib/models/providers";
import { stringifyJson } from "@/lib/utils/json";
import type { ModelResponse } from "../recorder/middleware";

const RETRY_AFTER_SECONDS = 1;

function errorBody(format: WireFormat, isRateLimit: boolean, message: string): object {
  if (format === "anthropic") {
    const type = isRateLimit ? "rate_limit_error" : "api_error";
    return { type: "error", error: { type, message } };
  }
  if (format === "gemini") {
    if (!isRateLimit) return { error: { code: 500, message, status: "INTERNAL" } };
    const retryInfo = {
      "@type": "type.googleapis.com/google.rpc.RetryInfo",
      retryDelay: `${RETRY_AFTER_SECONDS}s`,
    };
    return { error: { code: 429, message, status: "RESOURCE_EXHAUSTED", details: [retryInfo] } };
  }
  const [type, code] = isRateLimit ? ["requests", "rate_limit_exceeded"] : ["server_error", null];
  return { error: { message, type, param: null, code } };
}

/** A 429 or a 500, as this API's provider writes it. */
export function providerError(format: WireFormat, error: ModelError): ModelResponse {
  const { status = 500, message } = error;
  const isRateLimit = status === 429;
  return {
    status,
    headers: {
      "content-type": "application/json",
      ...(isRateLimit && { "retry-after": `${RETRY_AFTER_SECONDS}` }),
    },
    body: [Buffer.from(stringifyJson(errorBody(format, isRateLimit, message)))],
  };
}

/** Gives the first half of the reply, and then breaks the connection. */
export function cutOff(response: ModelResponse): ModelResponse {
  async function* firstHalf(): AsyncGenerator<Uint8Array> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of response.body) chunks.push(chunk);
    const whole = Buffer.concat(chunks);
    yield whole.subarray(0, whole.length / 2);
    throw new Error("The reply was cut off on purpose.");
  }
  return { ...response, body: firstHalf() };
}
