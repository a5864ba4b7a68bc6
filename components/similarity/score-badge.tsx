import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CONFUSABLE_FROM } from "@/lib/similarity/confusable";

export function outOf100(score: number): number {
  return Math.round(score * 100);
}

export function ScoreBadge({ score }: { score: number }): ReactNode {
  return <Badge tone={score >= CONFUSABLE_FROM ? "wait" : "neutral"}>{outOf100(score)}</Badge>;
}
