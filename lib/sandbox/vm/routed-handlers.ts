import type { Route } from "../program/program";
import type { LoadedModule } from "./definitions";
import { isRecord } from "./missing";
import type { NamedTool } from "./name-tools";

type Callable = (...given: unknown[]) => unknown;

/** Arguments that work both as an object and as the text given to `JSON.parse`. */
function parsable(input: unknown): object {
  const value = (): string => JSON.stringify(input);
  return Object.defineProperty({ ...(input as object) }, Symbol.toPrimitive, { value });
}

/** One object that has the fields of a tool call in OpenAI, Anthropic, Gemini, the AI SDK and MCP. */
function callOf(name: string, given: object, id: string): object {
  const named = { name, arguments: given };
  const ids = { id, call_id: id, toolCallId: id };
  return {
    ...named,
    ...ids,
    type: "function",
    function: named,
    params: named,
    toolName: name,
    input: given,
    args: given,
  };
}

/** Extracts the result if the function returned a provider's whole tool-result message. */
function resultIn(returned: unknown): unknown {
  if (!isRecord(returned)) return returned;
  if (returned.type === "function_call_output") return returned.output;
  if (returned.role !== "tool" && returned.type !== "tool_result") return returned;
  if (returned.is_error) throw new Error(String(returned.content));
  return returned.content;
}

function handlerOf(route: Route, { scope }: LoadedModule): Callable {
  return async (input, context) => {
    const target = scope.values[route.binding] as Callable & Record<string, Callable>;
    const given = parsable(input);
    if (route.takes === "member") return target[route.tool]?.(given);
    const { toolCallId } = context as { toolCallId: string };
    const call =
      route.takes === "name"
        ? [route.tool, given]
        : [callOf(route.tool, given, toolCallId), context];
    return resultIn(await target(...call));
  };
}

/** Gives a tool without a handler the route that names it. If several routes do, none is used. */
export function withRoutedHandler(tool: NamedTool, modules: LoadedModule[]): NamedTool {
  if (tool.parts.handler) return tool;
  const [found, other] = modules.flatMap((own) =>
    own.module.routes.filter((route) => route.tool === tool.name).map((route) => ({ route, own })),
  );
  if (!found || other) return tool;
  const { route, own } = found;
  const parts = { ...tool.parts, handler: { value: handlerOf(route, own) } };
  return { ...tool, parts, routed: { scope: own.scope, uses: [...route.uses, route.binding] } };
}
