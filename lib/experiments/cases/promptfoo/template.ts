// promptfoo's prompts are Nunjucks templates. Its library compiles them to code, which must not
// run here, so only variables are filled in.

import type { Json, JsonObject } from "@/lib/domain/json";
import { mapValues } from "@/lib/utils/collections";
import { asText, atPath, isObject, stringifyJson } from "@/lib/utils/json";

/** Why a test or a check is left out. The message follows "tests that". */
export class LeftOut extends Error {}

const VARIABLE = /^\s*([\w.]+)\s*((?:\|\s*(?:dump|safe|trim)\s*)*)$/;
const HAS_LOGIC = "have a template with more than variables";

export function render(template: string, vars: JsonObject): string {
  if (template.includes("{%")) throw new LeftOut(HAS_LOGIC);
  return template.replace(/\{#[\s\S]*?#\}|\{\{([^{}]*)\}\}/g, (_, inside?: string) => {
    if (inside === undefined) return "";
    const [, name, filters = ""] = VARIABLE.exec(inside) ?? [];
    if (!name) throw new LeftOut(HAS_LOGIC);
    const value = atPath(vars, name.split("."));
    if (value === undefined) throw new LeftOut(`lack the variable "${name}"`);
    const text = filters.includes("dump") ? stringifyJson(value) : asText(value ?? "");
    return filters.includes("trim") ? text.trim() : text;
  });
}

export function renderAll(value: Json, vars: JsonObject): Json {
  if (typeof value === "string") return render(value, vars);
  if (Array.isArray(value)) return value.map((item) => renderAll(item, vars));
  return isObject(value) ? mapValues(value, (each) => renderAll(each, vars)) : value;
}
