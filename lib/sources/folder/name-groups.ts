import type { LinkedFile } from "@/lib/domain/folder-search";
import { stemOf } from "@/lib/domain/imports";
import type { ToolGroup } from "@/lib/domain/source";
import { baseNameOf, pathFrom } from "./folder";

/** Names of functions, variables and files that would say nothing about an agent. */
const COMMON_NAME =
  /^(GET|POST|main|run|handler|index|route|agent|server|config|options|params|request|body|default|callModel|src|app|api)$/;

type Unnamed = { kind: ToolGroup["kind"]; file: LinkedFile; name?: string };

/** A name for each group that no other has, short enough to type. */
export function nameGroups(groups: Unnamed[], start: string): string[] {
  const hasOffers = groups.some(({ kind }) => kind !== "other");
  function nameOf({ kind, file, name }: Unnamed): string {
    if (name && !COMMON_NAME.test(name)) return name;
    const whole = file.package?.name || baseNameOf(start) || "tools";
    if (kind === "other") return hasOffers ? "other tools" : whole;
    const steps = stemOf(pathFrom(start, file.path)).split("/");
    return steps.findLast((step) => /^\w/.test(step) && !COMMON_NAME.test(step)) ?? whole;
  }
  const plain = groups.map(nameOf);
  const placed = groups.map(({ kind, file }, at) => {
    const name = plain[at] ?? "";
    if (plain.indexOf(name) === plain.lastIndexOf(name)) return name;
    const place = kind === "other" && file.package?.name;
    return `${name} in ${place || pathFrom(start, file.path)}`;
  });
  return placed.map((name, at) => {
    const before = placed.slice(0, at).filter((other) => other === name).length;
    return before > 0 ? `${name} ${before + 1}` : name;
  });
}
