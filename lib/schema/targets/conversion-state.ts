import type { Json, JsonObject } from "@/lib/domain/json";
import { pathText } from "../walk";
import type { Dialect } from "./dialects";

export type SchemaChange = {
  /** The parameter, such as `items[].quantity`; empty for the tool as a whole. */
  path: string;
  /** What is `lost` never reaches the model, but calls are still checked against it. */
  kind: "rewritten" | "lost";
  /** The schema keyword concerned, or `name`. */
  keyword: string;
  /** The keyword's value, where it was lost. */
  value?: Json;
  message: string;
};

/** The state of one schema's conversion. */
export type ConversionState = {
  root: JsonObject;
  dialect: Dialect;
  /** The target's display name. */
  label: string;
  /** For the parameter names that the target refuses. */
  aliases: Map<string, string>;
  changes: SchemaChange[];
  /** Why the target cannot take the schema. */
  refusals: string[];
};

/** A node's place in a conversion. `[]` in the path stands for an array's items. */
export type NodeContext = ConversionState & { path: string[] };

export function rewritten(ctx: NodeContext, keyword: string, message: string): void {
  ctx.changes.push({ path: pathText(ctx.path), kind: "rewritten", keyword, message });
}

export function lost(ctx: NodeContext, keyword: string, value: Json, message: string): void {
  ctx.changes.push({ path: pathText(ctx.path), kind: "lost", keyword, value, message });
}

/** `predicate` continues a sentence about the parameter. */
export function refuse(ctx: NodeContext, predicate: string): void {
  const subject = ctx.path.length === 0 ? "The schema" : `\`${pathText(ctx.path)}\``;
  ctx.refusals.push(`${subject} ${predicate}`);
}

export function describeChange({ path, message }: SchemaChange): string {
  return path === "" ? message : `\`${path}\`: ${message}`;
}
