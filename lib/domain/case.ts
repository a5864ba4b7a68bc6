import { z } from "zod";
import { JsonObject } from "./json";

/** A question, with what should happen. An empty `expect` means that no tool should be called. */
export const Case = z.object({
  id: z.string(),
  prompt: z.string(),
  expect: z.array(z.object({ tool: z.string(), arguments: JsonObject.optional() })),
});
export type Case = z.infer<typeof Case>;
