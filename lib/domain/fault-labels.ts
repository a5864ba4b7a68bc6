import type { ModelFaultKind, ToolFaultKind } from "./fault";

export const TOOL_FAULTS: Record<ToolFaultKind, string> = {
  latency: "Latency",
  "tool-429": "Tool 429",
  "tool-500": "Tool 500",
  timeout: "Timeout",
  "empty-result": "Empty result",
  "partial-result": "Partial result",
};
export const MODEL_FAULTS: Record<ModelFaultKind, string> = {
  "model-429": "Model 429",
  "model-500": "Model 500",
  "cut-stream": "Cut stream",
  "broken-json": "Broken JSON",
  "truncated-json": "Truncated JSON",
  "wrong-types": "Wrong types",
  "invented-name": "Invented name",
};
