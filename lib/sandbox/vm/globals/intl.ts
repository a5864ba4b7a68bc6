// QuickJS has no locale data, so everything that depends on a locale is computed by Node.

import type { LocaleMethod, TaggedValue } from "../../thread/natives";
import { native } from "../host";
import { partial } from "../missing";

/** JSON alone would lose dates, big integers, `NaN` and `undefined`. */
function sent(value: unknown): TaggedValue {
  if (value instanceof Date) return ["date", String(value.getTime())];
  if (typeof value === "number") return ["number", Object.is(value, -0) ? "-0" : String(value)];
  if (typeof value === "bigint") return ["bigint", String(value)];
  if (value === undefined) return ["undefined"];
  return [
    "json",
    typeof value === "object" && Symbol.iterator in Object(value) ? [...(value as [])] : value,
  ];
}

const FORMATS = ["format", "formatToParts", "formatRange", "formatRangeToParts"];
const SERVICES = {
  Collator: ["compare"],
  DateTimeFormat: FORMATS,
  DisplayNames: ["of"],
  ListFormat: ["format", "formatToParts"],
  NumberFormat: FORMATS,
  PluralRules: ["select", "selectRange"],
  RelativeTimeFormat: ["format", "formatToParts"],
};
type ServiceName = keyof typeof SERVICES;

function serviceOf(name: ServiceName): object {
  // A function, because it may be called with or without `new`.
  function Service(locales?: string | string[], options?: object): object {
    // Code checks a time zone or a locale by whether this throws.
    native("intl", name, locales ?? null, options ?? {}, "resolvedOptions", []);
    const methods = [...SERVICES[name], "resolvedOptions"].map((method) => [
      method,
      (...given: unknown[]) =>
        native("intl", name, locales ?? null, options ?? {}, method, given.map(sent)),
    ]);
    return Object.assign(Object.create(Service.prototype), Object.fromEntries(methods));
  }
  return partial(`Intl.${name}`, Service);
}

const LOCALE_METHODS: [object, LocaleMethod[]][] = [
  [String.prototype, ["localeCompare", "toLocaleLowerCase", "toLocaleUpperCase"]],
  [Number.prototype, ["toLocaleString"]],
  [BigInt.prototype, ["toLocaleString"]],
  [Date.prototype, ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]],
];

export function installIntl(): void {
  const services = Object.keys(SERVICES).map((name) => [name, serviceOf(name as ServiceName)]);
  Object.assign(globalThis, { Intl: partial("Intl", Object.fromEntries(services)) });
  for (const [prototype, methods] of LOCALE_METHODS) {
    for (const method of methods) {
      Reflect.set(prototype, method, function (this: object, ...given: unknown[]) {
        const target = this instanceof Date ? this : this.valueOf();
        return native("localeMethod", method, sent(target), given.map(sent));
      });
    }
  }
}
