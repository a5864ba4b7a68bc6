import { firstExactNumberIn } from "@/lib/utils/json";
import type { HttpReply } from "../../protocol";
import { cancel, native, waitFor } from "../host";
import {
  isRecord,
  MissingDependency,
  missingFeature,
  partial,
  raise,
  recordIfMissing,
} from "../missing";
import type { AbortSignal } from "./abort";
import { console } from "./console";
import { URLSearchParams } from "./url";

type Pairs = [string, string][];
type Init = {
  method?: string;
  redirect?: string;
  headers?: object;
  body?: unknown;
  signal?: AbortSignal;
};

export class Headers {
  readonly #byName = new Map<string, string>();

  constructor(given: object = {}) {
    const pairs = Symbol.iterator in given ? [...(given as Pairs)] : Object.entries(given);
    for (const [name, value] of pairs) this.append(name, value);
  }

  get(name: string): string | null {
    return this.#byName.get(name.toLowerCase()) ?? null;
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  set(name: string, value: unknown): void {
    this.#byName.set(name.toLowerCase(), native("headerValue", name, String(value)));
  }

  append(name: string, value: unknown): void {
    const earlier = this.has(name) ? `${this.get(name)}, ` : "";
    this.set(name, earlier + native("headerValue", name, String(value)));
  }

  delete(name: string): void {
    this.#byName.delete(name.toLowerCase());
  }

  entries(): IterableIterator<[string, string]> {
    return [...this.#byName].sort(([a], [b]) => (a < b ? -1 : 1)).values();
  }

  forEach(visit: (value: string, name: string) => void): void {
    for (const [name, value] of this) visit(value, name);
  }

  [Symbol.iterator](): Iterator<[string, string]> {
    return this.entries();
  }
}

function responseOf({ body, headers, ...reply }: HttpReply): object {
  async function text(): Promise<string> {
    if (body.ok) return body.value;
    throw new TypeError(body.error);
  }
  return partial("response", {
    ...reply,
    ok: reply.status >= 200 && reply.status < 300,
    headers: new Headers(headers),
    text,
    async json(): Promise<unknown> {
      const json = await text();
      const digits = firstExactNumberIn(json);
      // Node rounds it too, so the handler has the same bug in the real application.
      if (digits) console.warn(`response.json() rounds ${digits} to ${Number(digits)}.`);
      return JSON.parse(json);
    },
  });
}

/** Supports text bodies only. The main thread decides which hosts are allowed. */
export function fetch(address: unknown, init: Init = {}): Promise<object> {
  return new Promise((resolve, reject) => {
    const { method = "GET", body, signal } = init;
    signal?.throwIfAborted();
    const url = String(address);
    const headers = new Headers(init.headers);
    const isForm = body instanceof URLSearchParams;
    if (isRecord(body) && !isForm) raise(missingFeature("fetch with a body that is not text"));
    if ((init.redirect ?? "follow") !== "follow")
      raise(missingFeature(`redirect: "${init.redirect}"`));
    const text = body === undefined || body === null ? undefined : String(body);
    if (text !== undefined && !headers.has("content-type")) {
      headers.set("content-type", isForm ? "application/x-www-form-urlencoded" : "text/plain");
    }
    const request = { url, method: method.toUpperCase(), headers: [...headers], body: text };
    const ticket = waitFor({ name: "fetch", request }, (reply) => {
      if (reply.ok) resolve(responseOf(reply.value as HttpReply));
      else if (reply.error.code === "NO_CALL")
        reject(recordIfMissing(new MissingDependency(reply.error.message)));
      else reject(Object.assign(new TypeError(reply.error.message), { code: reply.error.code }));
    });
    signal?.addEventListener("abort", () => {
      cancel(ticket);
      reject(signal.reason);
    });
  });
}
