const URL_PARTS =
  "href origin protocol username password host hostname port pathname search hash".split(" ");

const QUERY_METHOD = /^(get|getAll|has|append|delete|set|sort|keys|values|entries)$/;

type Locales = string | string[] | null;
/** The same on every machine, so that a seeded run repeats. */
const LOCALE = "en-US";

type IntlService = keyof typeof Intl;

const INTL_METHOD = /^(compare|format\w*|of|select\w*|resolvedOptions)$/;

/** The methods of strings, numbers and dates that take a locale, and which argument that is. */
const LOCALE_ARGUMENT = {
  localeCompare: 1,
  toLocaleLowerCase: 0,
  toLocaleUpperCase: 0,
  toLocaleString: 0,
  toLocaleDateString: 0,
  toLocaleTimeString: 0,
};
export type LocaleMethod = keyof typeof LOCALE_ARGUMENT;

/** A value with its type, where JSON would lose that. */
export type TaggedValue =
  ["date" | "number" | "bigint", string] | ["json", unknown] | ["undefined"];

function received([type, value]: TaggedValue): unknown {
  if (type === "date") return new Date(Number(value));
  if (type === "number") return Number(value);
  return type === "bigint" ? BigInt(value) : value;
}

/** Cached because an Intl object is slow to create, and a sort needs one for each comparison. */
let lastService = { key: "", service: {} };

function serviceFor(name: IntlService, locales: Locales, options: object): object {
  const key = JSON.stringify([name, locales, options]);
  if (lastService.key !== key) {
    lastService = { key, service: Reflect.construct(Intl[name], [locales ?? LOCALE, options]) };
  }
  return lastService.service;
}

/** Pure functions that Node runs for the VM. They take and return JSON. */
export const NATIVES = {
  parseUrl(text: string, base: string | null, change: [string, string] | null) {
    const url = new URL(text, base ?? undefined);
    if (change && URL_PARTS.includes(change[0])) Reflect.set(url, ...change);
    return Object.fromEntries(URL_PARTS.map((part) => [part, Reflect.get(url, part)]));
  },
  writeQuery: (init: string | [string, string][]): string => new URLSearchParams(init).toString(),
  callQuery(query: string, method: string, name: string, value: string | null) {
    if (!QUERY_METHOD.test(method)) throw new TypeError(`URLSearchParams has no ${method}.`);
    const params = new URLSearchParams(query);
    const result = Reflect.get(params, method).call(params, name, value ?? undefined);
    return { query: params.toString(), result: result?.next ? [...result] : result };
  },
  headerValue: (name: string, value: string): string =>
    new Headers([[name, value]]).get(name) ?? "",
  atob: (text: string): string => atob(text),
  btoa: (text: string): string => btoa(text),
  encode: (text: string): number[] => [...new TextEncoder().encode(text)],
  /** The `TextDecoder` of users' code, with the options that they gave it. */
  decode: (bytes: number[], charset: string, options: object): string => {
    const decoder = new TextDecoder(charset, options);
    return decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
  },
  intl(name: IntlService, locales: Locales, options: object, method: string, given: TaggedValue[]) {
    const service = serviceFor(name, locales, options);
    if (!INTL_METHOD.test(method)) throw new TypeError(`Intl.${name} has no ${method}.`);
    return Reflect.apply(Reflect.get(service, method), service, given.map(received)) ?? null;
  },
  localeMethod(method: LocaleMethod, target: TaggedValue, given: TaggedValue[]): unknown {
    if (!Object.hasOwn(LOCALE_ARGUMENT, method)) throw new TypeError(`There is no ${method}.`);
    const values = given.map(received);
    values[LOCALE_ARGUMENT[method]] ??= LOCALE;
    const value = Object(received(target));
    return Reflect.apply(value[method], value, values);
  },
};
export type Natives = typeof NATIVES;
