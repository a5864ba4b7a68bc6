import { native } from "../host";

type Locales = string | string[];

function formatNumber(value: unknown, locales?: Locales, options?: object): string {
  return native("formatNumber", String(value), locales ?? null, options ?? null);
}

function dateMethod(
  method: 0 | 1 | 2,
): (this: Date, locales?: Locales, options?: object) => string {
  return function (locales, options) {
    return native("formatDate", method, this.getTime(), locales ?? null, options ?? null);
  };
}

// Functions, because these may be called with or without `new`.
function NumberFormat(locales?: Locales, options?: object): object {
  return { format: (value: unknown) => formatNumber(value, locales, options) };
}

function DateTimeFormat(locales?: Locales, options?: object): object {
  const at = (date: unknown = Date.now()): ReturnType<typeof native<"dateFormat">> =>
    native("dateFormat", Number(date), locales ?? null, options ?? null);
  return {
    format: (date?: unknown) => at(date).text,
    formatToParts: (date?: unknown) => at(date).parts,
    resolvedOptions: () => at().options,
  };
}

/** QuickJS has no locale data, so numbers and dates are formatted by Node. */
export function installIntl(): void {
  Object.assign(globalThis, { Intl: { NumberFormat, DateTimeFormat } });
  Number.prototype.toLocaleString = function (locales?: unknown, options?: object) {
    return formatNumber(this, locales as Locales, options);
  };
  Object.assign(Date.prototype, {
    toLocaleString: dateMethod(0),
    toLocaleDateString: dateMethod(1),
    toLocaleTimeString: dateMethod(2),
  });
}
