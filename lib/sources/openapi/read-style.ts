import type { Json, JsonObject } from "@/lib/domain/json";
import type { ParameterStyle } from "@/lib/domain/tool";
import { InputError } from "@/lib/utils/errors";
import { asText, isObject } from "@/lib/utils/json";

/** The styles allowed in each parameter location. The first is the default. */
const STYLES = new Map<Json | undefined, ParameterStyle["style"][]>([
  ["path", ["simple", "label", "matrix"]],
  ["query", ["form", "spaceDelimited", "pipeDelimited", "deepObject"]],
  ["header", ["simple"]],
  ["cookie", ["form", "cookie"]],
]);
const SCALAR_TYPE = /^(string|number|integer|boolean)$/;

/** How a parameter is serialised. Undefined for a scalar that needs no special style. */
export function styleOf(parameter: JsonObject, schema: JsonObject): ParameterStyle | undefined {
  const { in: place, name = "", content, allowReserved } = parameter;
  const allowed = STYLES.get(place);
  if (!allowed) {
    throw new InputError(`its parameter \`${name}\` is not in a path, query, header or cookie`);
  }
  if (isObject(content) && /json/i.test(Object.keys(content)[0] ?? "")) return { style: "json" };
  const written = parameter.style ?? allowed[0];
  const isScalar = SCALAR_TYPE.test(String(schema.type));
  const style = allowed.find((each) => each === written) ?? (isScalar ? allowed[0] : undefined);
  if (!style) {
    throw new InputError(`a ${place} parameter such as \`${name}\` has no style \`${written}\``);
  }
  if (isScalar && style === allowed[0] && !allowReserved && place !== "cookie") return undefined;
  return {
    style,
    explode: Boolean(parameter.explode ?? (style === "form" || style === "cookie")),
    ...(allowReserved === true && place === "query" && { allowReserved }),
    ...(style === "matrix" && { name: asText(name) }),
  };
}
