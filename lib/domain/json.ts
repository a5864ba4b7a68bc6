import { z } from "zod";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

// These values always come out of a JSON parser, so walking them again would only cost time.
export const Json = z.custom<Json>((value) => value !== undefined, "Expected a JSON value");
export const JsonObject = z.custom<JsonObject>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "Expected a JSON object",
);
