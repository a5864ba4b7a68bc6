import { z } from "zod";
import { Json, JsonObject } from "./json";

/** Opaque to us (signatures, encrypted reasoning), and sent back untouched. */
const providerState = JsonObject.optional();

export const CallPart = z.object({
  type: z.literal("call"),
  /** Unique in the conversation. */
  id: z.string(),
  /** The spec's name if the model used a name that it was sent; otherwise what it wrote. */
  name: z.string(),
  /** The name on the wire, where that differs. */
  wireName: z.string().optional(),
  /** Exactly as the model wrote them, which may not be JSON. */
  arguments: z.string(),
  /** The arguments with the target's schema conversion undone, where that changed them. */
  restored: Json.optional(),
  /** The output token limit truncated this call. */
  truncated: z.boolean().optional(),
  /** The provider's error, if it would not pass this call on. The other fields hold what it quoted. */
  rejected: z.string().optional(),
  providerState,
});
export type CallPart = z.infer<typeof CallPart>;

export const AssistantPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string(), providerState }),
  z.object({ type: z.literal("reasoning"), text: z.string(), providerState }),
  CallPart,
]);
export type AssistantPart = z.infer<typeof AssistantPart>;

export const CallResult = z.object({
  callId: z.string(),
  name: z.string(),
  isError: z.boolean(),
  content: Json,
});
export type CallResult = z.infer<typeof CallResult>;

/** An assistant message with calls is followed by one tool message: a result for each, in call order. */
export const Message = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), text: z.string() }),
  z.object({ role: z.literal("assistant"), parts: z.array(AssistantPart) }),
  z.object({ role: z.literal("tool"), results: z.array(CallResult) }),
]);
export type Message = z.infer<typeof Message>;
