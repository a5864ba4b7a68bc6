const URL_PARTS = [
  "href",
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
] as const;
export type UrlPart = (typeof URL_PARTS)[number];

type Locales = string | string[] | null;
/** The same on every machine, so that a seeded run repeats. */
const LOCALE = "en-US";
const DATE_METHODS = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] as const;

/** Pure functions that the guest borrows from Node. They take and return JSON. */
export const NATIVES = {
  parseUrl(text: string, base: string | null, change: [UrlPart, string] | null) {
    const url = new URL(text, base ?? undefined);
    if (change && URL_PARTS.includes(change[0])) Reflect.set(url, ...change);
    return Object.fromEntries(URL_PARTS.map((part) => [part, url[part]]));
  },
  parseQuery: (query: string): [string, string][] => [...new URLSearchParams(query)],
  writeQuery: (pairs: [string, string][]): string => new URLSearchParams(pairs).toString(),
  atob: (text: string): string => atob(text),
  btoa: (text: string): string => btoa(text),
  encode: (text: string): number[] => [...new TextEncoder().encode(text)],
  decode: (bytes: number[]): string => new TextDecoder().decode(Uint8Array.from(bytes)),
  formatNumber: (value: string, locales: Locales, options: object | null): string =>
    Number(value).toLocaleString(locales ?? LOCALE, options ?? {}),
  formatDate: (method: 0 | 1 | 2, time: number, locales: Locales, options: object | null): string =>
    new Date(time ?? Number.NaN)[DATE_METHODS[method]](locales ?? LOCALE, options ?? {}),
  dateFormat: (time: number, locales: Locales, options: object | null) => {
    const format = new Intl.DateTimeFormat(locales ?? LOCALE, options ?? {});
    const parts = format.formatToParts(time);
    return { text: format.format(time), parts, options: format.resolvedOptions() };
  },
};
export type Natives = typeof NATIVES;
