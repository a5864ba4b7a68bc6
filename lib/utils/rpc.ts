import { parseJsonOrThrow, stringifyJson } from "./json";

/** Where the browser and the tests call operations over HTTP. */
export const RPC_PATH = "/api/rpc";
/** Where the visitors of a link call the group `shared`, by GET and without a session. */
export const VISITOR_RPC_PATH = "/s/rpc";

/**
 * Makes oRPC send a whole value as one JSON text. Its own serializer copies every part of a value,
 * which is slow for a large one and drops a key named `__proto__`.
 */
export const RPC_OPTIONS = {
  customJsonSerializers: [
    {
      // oRPC keeps the numbers up to 20 for itself.
      type: 21,
      condition: (value: unknown): boolean => typeof value === "object" && value !== null,
      serialize: (value: unknown): string => stringifyJson(value),
      deserialize: (text: string): unknown => parseJsonOrThrow(text),
    },
  ],
};
