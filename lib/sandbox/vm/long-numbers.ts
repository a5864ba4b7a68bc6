import type { Json } from "@/lib/domain/json";
import { atPath, isExactNumber, stringifyJson, unescapeKey } from "@/lib/utils/json";
import type { ZodSchema } from "./schemas";

type Path = (string | number)[];
type Parsed = Awaited<ReturnType<ZodSchema["safeParseAsync"]>>;

/** `rounded` is the first number that would reach the handler with changed digits. */
type Arguments = { input: unknown; parsed?: Parsed; rounded?: { path: Path; digits: string } };

/** Converts JSON for users' code. `change` converts each number that a double may not hold exactly. */
function toJavaScript(
  value: Json,
  change: (digits: string, path: Path) => unknown,
  path: Path = [],
): unknown {
  const isLong = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (isLong || isExactNumber(value)) return change(stringifyJson(value), path);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value))
    return value.map((item, at) => toJavaScript(item, change, [...path, at]));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      unescapeKey(key),
      toJavaScript(item, change, [...path, key]),
    ]),
  );
}

const fitsNumber = (digits: string): boolean => String(Number(digits)) === digits;

export function roundingError(what: string, path: Path, digits: string): RangeError {
  const place = path.length > 0 ? `\`${path.join(".")}\` in ${what}` : what;
  return new RangeError(
    `A JavaScript number cannot hold ${place}: ${digits} would become ${Number(digits)}.`,
  );
}

/** Parses a call's arguments. A long number stays exact only where the schema makes a BigInt of it. */
export async function parseInput(schema: ZodSchema | undefined, sent: Json): Promise<Arguments> {
  let hasLongNumbers = false;
  const asNumbers = toJavaScript(sent, (digits) => {
    hasLongNumbers = true;
    return Number(digits);
  });
  let trial = await schema?.safeParseAsync(asNumbers);
  if (!hasLongNumbers) return { input: asNumbers, parsed: trial };
  // Rounding alone may have moved a BigInt out of its bounds, so try again with the digits.
  if (!trial?.success) trial = await schema?.safeParseAsync(toJavaScript(sent, String));

  let rounded: Arguments["rounded"];
  const input = toJavaScript(sent, (digits, path) => {
    if (trial?.success && typeof atPath(trial.data, path) === "bigint") return digits;
    if (!fitsNumber(digits)) rounded ??= { path, digits };
    return Number(digits);
  });
  return { input, parsed: await schema?.safeParseAsync(input), rounded };
}

/** Converts the result of `callTool` for users' code. A long integer becomes a BigInt. */
export function resultForCode(result: Json): unknown {
  return toJavaScript(result, (digits, path) => {
    if (fitsNumber(digits)) return Number(digits);
    if (/^-?\d+$/.test(digits)) return BigInt(digits);
    throw roundingError("the called tool's result", path, digits);
  });
}
