import { z } from "zod";

export const ToolFaultKind = z.enum([
  "latency",
  "tool-429",
  "tool-500",
  "timeout",
  "empty-result",
  "partial-result",
]);
export type ToolFaultKind = z.infer<typeof ToolFaultKind>;

export const ModelFaultKind = z.enum([
  "model-429",
  "model-500",
  "cut-stream",
  "broken-json",
  "truncated-json",
  "wrong-types",
  "invented-name",
]);
export type ModelFaultKind = z.infer<typeof ModelFaultKind>;

/** A failure injected on purpose. The run's seed decides where it happens. */
export const Fault = z.object({
  kind: z.enum([...ToolFaultKind.options, ...ModelFaultKind.options]),
  rate: z.number().min(0).max(1),
  /** Left out, it applies to every tool. */
  toolId: z.string().optional(),
  /** Left out, it may be injected any number of times in a run. */
  atMost: z.int().positive().optional(),
  /** For `latency`. */
  ms: z.number().nonnegative().optional(),
});
export type Fault = z.infer<typeof Fault>;
