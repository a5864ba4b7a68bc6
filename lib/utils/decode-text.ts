import { InputError } from "./errors";

/** Ends a sentence that starts with a file's name. */
export const NOT_UTF8 =
  'is not UTF-8 text. Save it as UTF-8 (in Excel: Save As, "CSV UTF-8"; in LibreOffice: the character set "Unicode (UTF-8)") and try again.';

type Decoder = (bytes?: Uint8Array) => string;

/**
 * The one place where bytes become text. Give it the bytes piece by piece, and then nothing to end.
 * It never guesses: invalid bytes throw an `InputError` with `refusal`.
 */
export function createDecoder(
  refusal: string,
  { charset = "utf-8", keepsBom = false } = {},
): Decoder {
  const decoder = new TextDecoder(charset, { fatal: true, ignoreBOM: keepsBom });
  return (bytes) => {
    try {
      // Always as a stream: otherwise Node 20 reads Windows-1252 as Latin-1, and loses "€".
      const text = decoder.decode(bytes, { stream: bytes !== undefined });
      // No text holds this character, but UTF-16 and binary data that pass as UTF-8 do.
      if (text.includes("\0")) throw new RangeError();
      return text;
    } catch {
      throw new InputError(refusal);
    }
  };
}

/** A whole file as it was saved, with its byte order mark. `name` is what an error calls it. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const decode = createDecoder(`${name} ${NOT_UTF8}`, { keepsBom: true });
  return decode(bytes) + decode();
}
