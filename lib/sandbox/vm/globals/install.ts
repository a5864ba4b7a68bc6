import { native } from "../host";
import { missingFeature, partial, raise, throwOnRead, unavailable } from "../missing";
import { AbortController, AbortSignal, DOMException } from "./abort";
import { console } from "./console";
import { fetch, Headers } from "./fetch";
import { installIntl } from "./intl";
import { crypto, nextRandom } from "./random";
import { structuredClone } from "./structured-clone";
import { timers } from "./timers";
import { URL, URLSearchParams } from "./url";

/** Globals that real applications have. Using one is a missing dependency, not a bug in the code. */
const UNSUPPORTED_GLOBALS = `Request Response FormData Blob File WebSocket ReadableStream Buffer
  Deno Bun performance __dirname __filename require`.split(/\s+/);

class TextEncoder {
  encode(text = ""): Uint8Array {
    return Uint8Array.from(native("encode", text));
  }
}

class TextDecoder {
  constructor(
    private readonly charset = "utf-8",
    private readonly options: object = {},
  ) {
    native("decode", [], charset, options);
  }

  decode(
    given: ArrayBufferView | ArrayBuffer = new Uint8Array(),
    how?: { stream?: boolean },
  ): string {
    if (how?.stream) raise(missingFeature("TextDecoder's stream option"));
    const bytes = ArrayBuffer.isView(given)
      ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength)
      : new Uint8Array(given);
    return native("decode", [...bytes], this.charset, this.options);
  }
}

export function installGlobals(): void {
  Math.random = nextRandom;
  installIntl();
  for (const name of UNSUPPORTED_GLOBALS) throwOnRead(globalThis, name, missingFeature(name));
  for (const [name, { prototype }] of Object.entries({ Headers, TextDecoder, TextEncoder })) {
    partial(name, prototype);
  }
  // V8's additions to the language. QuickJS sets `stack` on every error by itself.
  Object.assign(Error, {
    captureStackTrace: (target: object) => void Object.assign(target, { stack: new Error().stack }),
  });
  partial("RegExp", RegExp);
  const env = unavailable("process.env");
  const process = new Proxy(unavailable("process"), {
    get: (target, key) => (key === "env" ? env : Reflect.get(target, key)),
  });
  Object.assign(globalThis, timers, {
    global: globalThis,
    process,
    console: partial("console", console),
    crypto: partial("crypto", crypto),
    fetch,
    Headers,
    atob: (text: unknown) => native("atob", String(text)),
    btoa: (text: unknown) => native("btoa", String(text)),
    structuredClone,
    AbortController,
    AbortSignal,
    DOMException,
    TextDecoder,
    TextEncoder,
    URL: partial("URL", URL),
    URLSearchParams,
  });
}
