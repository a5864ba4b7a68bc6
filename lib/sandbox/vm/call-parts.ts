import { type DefinedTool, valueIn } from "./definitions";
import { MissingDependency, type ValueOrError } from "./missing";

async function resultOf(read: unknown, assumesDefaults: boolean): Promise<ValueOrError> {
  const make = read as (options?: object) => unknown;
  if (make.length > 0 && !assumesDefaults)
    return { error: new MissingDependency("the options that the application passes to it", true) };
  try {
    return { value: await make(make.length > 0 ? {} : undefined) };
  } catch (error) {
    return { error };
  }
}

/** Calls a description or schema that is given as a function, as frameworks do when they list their tools. */
export async function withPartsCalled<Tool extends DefinedTool>(
  tool: Tool,
  assumesDefaults = false,
): Promise<Tool> {
  const parts = { ...tool.parts };
  for (const key of ["description", "schema"] as const) {
    const value = valueIn(parts[key]);
    // An ArkType schema is a function too.
    if (typeof value === "function" && !("~standard" in value))
      parts[key] = await resultOf(value, assumesDefaults);
  }
  return { ...tool, parts };
}
