import type { Usage } from "@/lib/domain/model";
import type { Row } from "./rows";

/** A sum is known only if every step that replied reported its part. */
export function totalUsage(rows: Row[]): Usage {
  const usages = rows.flatMap((row) =>
    row.kind === "step" && row.end && !row.end.error ? [row.end.usage] : [],
  );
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
