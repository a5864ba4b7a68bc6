import { CircleX, RotateCw, Syringe, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { Flag } from "@/lib/trace/timeline/flags";

const LOOKS: Record<Flag["tone"], { tone: Tone; icon?: ReactNode }> = {
  failure: { tone: "failure", icon: <CircleX /> },
  recovered: { tone: "failure", icon: <RotateCw /> },
  warning: { tone: "wait", icon: <TriangleAlert /> },
  injected: { tone: "neutral", icon: <Syringe /> },
  info: { tone: "neutral" },
};

export function FlagBadge({ flag }: { flag: Flag }): ReactNode {
  const { tone, icon } = LOOKS[flag.tone];
  return (
    <Badge tone={tone} title={flag.message} className="max-w-full">
      {icon}
      <span className="truncate">{flag.label}</span>
      {flag.times && <span>×{flag.times}</span>}
    </Badge>
  );
}
