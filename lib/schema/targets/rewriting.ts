import type { Json, JsonObject } from "@/lib/domain/json";
import { pathText } from "../walk";
import type { Dialect } from "./dialects";

export type Change = {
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
export type Rewriting = {
  root: JsonObject;
  dialect: Dialect;
  /** The target's name for people. */
  label: string;
  /** For the parameter names that the target refuses. */
  aliases: Map<string, string>;
  changes: Change[];
  /** Why the target cannot take the schema. */
  refusals: string[];
};

/** A node's place in a conversion. `[]` in the path stands for an array's items. */
export type Spot = Rewriting & { path: string[] };

export function rewritten(spot: Spot, keyword: string, message: string): void {
  spot.changes.push({ path: pathText(spot.path), kind: "rewritten", keyword, message });
}

export function lost(spot: Spot, keyword: string, value: Json, message: string): void {
  spot.changes.push({ path: pathText(spot.path), kind: "lost", keyword, value, message });
}

/** `predicate` continues a sentence about the parameter. */
export function refuse(spot: Spot, predicate: string): void {
  const subject = spot.path.length === 0 ? "The schema" : `\`${pathText(spot.path)}\``;
  spot.refusals.push(`${subject} ${predicate}`);
}

export function describeChange({ path, message }: Change): string {
  return path === "" ? message : `\`${path}\`: ${message}`;
}
