import type { UrlPart } from "../../thread/natives";
import { native } from "../host";
import { attempt } from "../missing";

type Pair = [string, string];

const matches = ([key, text]: Pair, name: string, value: unknown): boolean =>
  key === name && (value === undefined || text === String(value));

export class URLSearchParams {
  #pairs: Pair[];
  readonly #onChange?: (query: string) => void;

  constructor(init: string | object | null = "", onChange?: (query: string) => void) {
    const given: unknown[][] =
      typeof init === "string" || init === null
        ? native("parseQuery", init ?? "")
        : Symbol.iterator in init
          ? [...(init as Iterable<unknown[]>)]
          : Object.entries(init);
    this.#pairs = given.map(([name, value]) => [String(name), String(value)]);
    this.#onChange = onChange;
  }

  #replace(pairs: Pair[]): void {
    this.#pairs = pairs;
    this.#onChange?.(this.toString());
  }

  get size(): number {
    return this.#pairs.length;
  }

  getAll(name: string): string[] {
    return this.#pairs.filter(([key]) => key === name).map(([, value]) => value);
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  has(name: string, value?: unknown): boolean {
    return this.#pairs.some((pair) => matches(pair, name, value));
  }

  append(name: string, value: unknown): void {
    this.#replace([...this.#pairs, [name, String(value)]]);
  }

  delete(name: string, value?: unknown): void {
    this.#replace(this.#pairs.filter((pair) => !matches(pair, name, value)));
  }

  set(name: string, value: unknown): void {
    const first = this.#pairs.findIndex(([key]) => key === name);
    const others = this.#pairs.filter(([key]) => key !== name);
    others.splice(first < 0 ? others.length : first, 0, [name, String(value)]);
    this.#replace(others);
  }

  sort(): void {
    this.#replace(this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  forEach(visit: (value: string, name: string) => void): void {
    for (const [name, value] of this.#pairs) visit(value, name);
  }

  keys(): Iterable<string> {
    return this.#pairs.map(([name]) => name).values();
  }

  values(): Iterable<string> {
    return this.#pairs.map(([, value]) => value).values();
  }

  entries(): IterableIterator<Pair> {
    return this.#pairs.values();
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return native("writeQuery", this.#pairs);
  }
}

/** Node does the parsing, so `z.url()` accepts here exactly what it accepts there. */
export class URL {
  #parts: Record<string, string>;
  #query?: URLSearchParams;

  constructor(url: unknown, base?: unknown) {
    this.#parts = native("parseUrl", String(url), base === undefined ? null : String(base), null);
    for (const part of Object.keys(this.#parts) as UrlPart[]) {
      Object.defineProperty(this, part, {
        get: () => this.#parts[part],
        set: (value) => {
          this.#change(part, String(value));
          this.#query = undefined;
        },
      });
    }
  }

  static canParse(url: unknown, base?: unknown): boolean {
    return "value" in attempt(() => new URL(url, base));
  }

  #change(part: UrlPart, value: string): void {
    this.#parts = native("parseUrl", this.toString(), null, [part, value]);
  }

  get searchParams(): URLSearchParams {
    this.#query ??= new URLSearchParams(this.#parts.search, (query) =>
      this.#change("search", query),
    );
    return this.#query;
  }

  toString(): string {
    return this.#parts.href ?? "";
  }

  toJSON(): string {
    return this.toString();
  }
}
