import type { EventOf } from "@/lib/domain/event";
import type { Usage } from "@/lib/domain/model";
import type { Row } from "./timeline/rows";

export function totalUsage(rows: Row[]): Usage {
  return sumUsage(rows.flatMap((row) => (row.kind === "step" && row.end) || []));
}

/** A sum is known only if every step that replied reported its part. */
export function sumUsage(steps: EventOf<"step-end">[]): Usage {
  const usages = steps.filter(({ error }) => !error).map(({ usage }) => usage);
  const sum = (field: keyof Usage): number | undefined =>
    usages.length > 0 && usages.every((usage) => usage[field] !== undefined)
      ? usages.reduce((total, usage) => total + (usage[field] ?? 0), 0)
      : undefined;
  return {
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    costUsd: sum("costUsd"),
  };
}
