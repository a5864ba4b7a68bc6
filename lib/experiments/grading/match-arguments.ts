import type { ExpectedCall } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import { describeWanted } from "@/lib/schema/wanted-text";
import { holds, isSame, sameItems } from "@/lib/schema/wanted-values";
import { messageOf } from "@/lib/utils/errors";
import { atPath, isObject, stringifyJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";

const LONGEST_VALUE = 80;

/** BFCL's labels count on this: they list "April 1, 2024" and not "april 1 2024". */
function loosely(text: string): string {
  return text
    .replace(/[ ,./\-_*^]/g, "")
    .replaceAll("'", '"')
    .toLowerCase();
}

function fits(option: Json, given: Json | undefined): boolean {
  if (given === undefined) return option === "";
  if (Array.isArray(option)) return sameItems(option, given, fits);
  if (isObject(option)) return isObject(given) && unaccepted(option, given) === undefined;
  if (typeof option !== "string" || typeof given !== "string") return isSame(option, given);
  return loosely(option) === loosely(given);
}

/** A few labels list no value at all, where they mean an empty list. */
function optionsOf(accepted: JsonObject, name: string): Json[] {
  const options = Object.hasOwn(accepted, name) ? [accepted[name] ?? null].flat() : [""];
  return options.length > 0 ? options : [[], ""];
}

function unaccepted(accepted: JsonObject, given: JsonObject): string | undefined {
  return Object.keys({ ...accepted, ...given }).find(
    (name) =>
      !Object.hasOwn(accepted, name) ||
      !optionsOf(accepted, name).some((option) => fits(option, atPath(given, [name]))),
  );
}

function shown(value: Json | undefined): string {
  if (value === undefined) return "left out";
  const text = stringifyJson(value);
  return code(text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text);
}

/** Says which value differs from what the case expects, if one does. */
export function wrongValue(
  { arguments: wanted = {}, accepted }: ExpectedCall,
  given: JsonObject,
  schema: JsonObject,
): string | undefined {
  const say = (name: string, right: string): string =>
    `${code(name)} was ${shown(atPath(given, [name]))}, and should be ${right}`;

  for (const [name, value] of Object.entries(wanted)) {
    const byDefault = atPath(schema, ["properties", name, "default"]);
    try {
      if (!holds(value, atPath(given, [name]), byDefault))
        return say(name, describeWanted(value, shown));
    } catch (error) {
      return `${code(name)} could not be checked: ${messageOf(error)}`;
    }
  }
  const name = accepted && unaccepted(accepted, given);
  if (!accepted || name === undefined) return undefined;
  const options = optionsOf(accepted, name);
  return say(name, options.map((each) => shown(each === "" ? undefined : each)).join(" or "));
}
