import type { RunEvent } from "@/lib/domain/event";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { propertiesOf, requiredOf, typeOf, typesOf } from "@/lib/schema/walk";
import { isObject } from "@/lib/utils/json";

/** Widens a schema just enough to accept this value too. */
function widened(schema: Json | undefined, value: Json): JsonObject {
  const known = isObject(schema) ? schema : {};
  const kind = typeOf(value);
  const types = [...new Set([...typesOf(known), kind])];
  const wider: JsonObject = { ...known, type: types.length === 1 ? kind : types };
  if (Array.isArray(value)) wider.items = value.reduce<Json>(widened, known.items ?? {});
  if (!isObject(value)) return wider;

  const properties = new Map(Object.entries(propertiesOf(known)));
  for (const [name, field] of Object.entries(value))
    properties.set(name, widened(properties.get(name), field));
  const required = known.properties ? requiredOf(known) : Object.keys(value);
  return {
    ...wider,
    properties: Object.fromEntries(properties),
    required: required.filter((name) => Object.hasOwn(value, name)),
  };
}

/** Adds what these calls show of their tools: names and the shapes of arguments, and no description. */
export function inferTools(
  tools: Map<string, ToolSpec>,
  events: RunEvent[],
): Map<string, ToolSpec> {
  for (const event of events) {
    if (event.type !== "call-start" || event.name.trim() === "") continue;
    const { name, arguments: input } = event;
    const known = tools.get(name)?.inputSchema ?? { type: "object" };
    tools.set(name, {
      id: name,
      name,
      description: "",
      inputSchema: isObject(input) ? widened(known, input) : known,
      place: { sourceId: "inferred" },
      implementation: "none",
    });
  }
  return tools;
}
