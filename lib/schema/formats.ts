import { format } from "@cfworker/json-schema";

type Format = { expected: string; test: (text: string) => boolean };

const TIME = /^([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?$/i;

const fromLibrary =
  (name: string) =>
  (text: string): boolean =>
    format[name]?.(text) ?? true;
const isDate = fromLibrary("date");
const url: Format = { expected: "an absolute URL", test: (text) => URL.canParse(text) };

/**
 * The formats that calls are checked against; any other is only an annotation. They are looser than
 * the standard (a time needs no zone), so that a call which a server would accept is not refused.
 */
export const FORMATS = new Map<string, Format>([
  ["date", { expected: "a date such as 2025-01-31", test: isDate }],
  ["time", { expected: "a time such as 14:30:00Z", test: (text) => TIME.test(text) }],
  ["date-time", { expected: "a date and time such as 2025-01-31T14:30:00Z", test: isDateTime }],
  ["email", { expected: "an email address", test: fromLibrary("idn-email") }],
  ["uuid", { expected: "a UUID", test: fromLibrary("uuid") }],
  ["ipv4", { expected: "an IPv4 address", test: fromLibrary("ipv4") }],
  ["ipv6", { expected: "an IPv6 address", test: fromLibrary("ipv6") }],
  ["uri", url],
  ["url", url],
]);

/** These keep the formats that we register apart from the validator's own. */
export const FORMAT_PREFIX = "whetstone:format:";
export const PATTERN_PREFIX = "whetstone:pattern:";

for (const [name, { test }] of FORMATS) format[FORMAT_PREFIX + name] = test;

function isDateTime(text: string): boolean {
  const [date, time] = [text.slice(0, 10), text.slice(10)];
  return isDate(date) && (time === "" || (/^[T ]/i.test(time) && TIME.test(time.slice(1))));
}
