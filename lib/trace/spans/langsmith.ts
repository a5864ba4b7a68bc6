import type { Json } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import { parseIfJson } from "../transcripts/formats/content";
import { periodBetween, type RawSpan, timeOf } from "./span";

const isRun = (value: Json): boolean =>
  textAt(value, "run_type") !== "" && valueAt(value, "inputs") !== undefined;

/** LangSmith wraps a value that is no object: `{ "output": "06:10" }`. */
function unwrapped(value: Json | undefined, key: string): Json {
  const parsed = parseIfJson(value) ?? null;
  if (!isObject(parsed)) return parsed;
  const size = Object.keys(parsed).length;
  return size === 1 && key in parsed ? (parsed[key] ?? null) : parsed;
}

function readRun(run: Json, parent?: RawSpan): RawSpan[] {
  const extra = parseIfJson(valueAt(run, "extra"));
  const parameter = (name: string): Json => valueAt(extra, "invocation_params", name) ?? null;
  const outputs = unwrapped(valueAt(run, "outputs"), "output");
  const isEmpty = isObject(outputs) && Object.keys(outputs).length === 0;
  const [id, parentId] = [textAt(run, "id"), textAt(run, "parent_run_id") || (parent?.id ?? "")];
  const attributes = {
    "langsmith.span.kind": textAt(run, "run_type"),
    "input.value": unwrapped(valueAt(run, "inputs"), "input"),
    "output.value": isEmpty ? null : outputs,
    "llm.model_name": textAt(extra, "metadata", "ls_model_name") || parameter("model"),
    "gen_ai.tool.definitions": parameter("tools"),
    "tool.id": textAt(extra, "tool_call_id"),
    "llm.token_count.prompt": valueAt(run, "prompt_tokens") || null,
    "llm.token_count.completion": valueAt(run, "completion_tokens") || null,
  };
  const span: RawSpan = {
    traceId: textAt(run, "trace_id") || parent?.traceId || parentId || id,
    id,
    parentId,
    name: textAt(run, "name"),
    attributes: new Map(Object.entries(attributes)),
    period: periodBetween(timeOf(valueAt(run, "start_time")), timeOf(valueAt(run, "end_time"))),
    error: textAt(run, "error") || undefined,
  };
  return [span, ...listAt(run, "child_runs").flatMap((child) => readRun(child, span))];
}

/** A LangSmith run with its child runs, or a page of its API. Undefined for any other value. */
export function langSmithSpans(value: Json): RawSpan[] | undefined {
  const runs = [value, ...listAt(value, "runs")].filter(isRun);
  return runs.length > 0 ? runs.flatMap((run) => readRun(run)) : undefined;
}
