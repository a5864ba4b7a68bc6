import { native } from "../host";
import { attempt, isRecord } from "../missing";

type Pair = [string, string];
type QueryText = { read: () => string; write: (query: string) => void };

const ITERATORS = ["keys", "values", "entries"];
const QUERY_METHODS = ["get", "getAll", "has", "append", "delete", "set", "sort", ...ITERATORS];

/** Holds a query as text. Node's own `URLSearchParams` runs each method on that text. */
export class URLSearchParams {
  readonly #text: QueryText;

  /** A URL gives `ofUrl`, so that the two never differ. */
  constructor(init: string | object | null = "", ofUrl?: QueryText) {
    const pairsOf = (given: object): Pair[] =>
      (Symbol.iterator in given ? [...(given as unknown[][])] : Object.entries(given)).map(
        ([name, value]) => [String(name), String(value)],
      );
    let own = native("writeQuery", isRecord(init) ? pairsOf(init) : String(init ?? ""));
    this.#text = ofUrl ?? {
      read: () => own,
      write(query) {
        own = query;
      },
    };
  }

  static {
    for (const method of QUERY_METHODS) {
      function run(this: URLSearchParams, name: unknown, value: unknown): unknown {
        const text = value === undefined ? null : String(value);
        const { query, result } = native(
          "callQuery",
          this.#text.read(),
          method,
          String(name),
          text,
        );
        // Only the methods that change the query return nothing.
        if (result === undefined) this.#text.write(query);
        return ITERATORS.includes(method) ? (result as unknown[]).values() : result;
      }
      Object.defineProperty(URLSearchParams.prototype, method, { value: run, writable: true });
    }
  }

  declare entries: () => IterableIterator<Pair>;

  get size(): number {
    return [...this].length;
  }

  forEach(visit: (value: string, name: string) => void): void {
    for (const [name, value] of this) visit(value, name);
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return native("writeQuery", this.#text.read());
  }
}

/** Node does the parsing, so `z.url()` accepts here exactly what it accepts there. */
export class URL {
  #parts: Record<string, string>;
  #query?: URLSearchParams;

  constructor(url: unknown, base?: unknown) {
    this.#parts = native("parseUrl", String(url), base === undefined ? null : String(base), null);
    for (const part of Object.keys(this.#parts)) {
      Object.defineProperty(this, part, {
        get: () => this.#parts[part],
        set: (value) => this.#change(part, String(value)),
      });
    }
  }

  static canParse(url: unknown, base?: unknown): boolean {
    return "value" in attempt(() => new URL(url, base));
  }

  #change(part: string, value: string): void {
    this.#parts = native("parseUrl", this.toString(), null, [part, value]);
  }

  get searchParams(): URLSearchParams {
    this.#query ??= new URLSearchParams("", {
      read: () => this.#parts.search ?? "",
      write: (query) => this.#change("search", query),
    });
    return this.#query;
  }

  toString(): string {
    return this.#parts.href ?? "";
  }

  toJSON(): string {
    return this.toString();
  }
}
