import { createDecoder } from "@/lib/utils/decode-text";
import { isInputError } from "@/lib/utils/errors";
import type { Result } from "@/lib/utils/result";

/** A reply's body in the charset that it declares, or else in UTF-8. It throws if the connection fails. */
export async function replyText(response: Response): Promise<Result<string>> {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const type = response.headers.get("content-type") ?? "none";
  const declared = type.match(/;\s*charset\s*=\s*"?([^";,\s]+)/i)?.[1] ?? "UTF-8";
  // In "UTF-16" the first two bytes give the byte order, which TextDecoder does not detect.
  const isBigEndian = /^utf-16$/i.test(declared) && bytes[0] === 0xfe && bytes[1] === 0xff;
  const encoding = response.headers.get("content-encoding");
  const labels = `Content-Type: ${type}${encoding ? `, Content-Encoding: ${encoding}` : ""}`;
  try {
    const refusal = `The reply is not valid ${declared} text (${labels}).`;
    const decode = createDecoder(refusal, { charset: isBigEndian ? "utf-16be" : declared });
    return { ok: true, value: decode(bytes) + decode() };
  } catch (error) {
    const unknown = `The reply is in the charset "${declared}", which is not supported.`;
    return { ok: false, error: isInputError(error) ? error.message : unknown };
  }
}
