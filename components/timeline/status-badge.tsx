import { Check, CircleStop, CircleX, Gauge, Hand, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Spinner } from "@/components/ui/spinner";
import type { RunStatus } from "@/lib/domain/run";

const LOOKS: Record<RunStatus, { label: string; tone: Tone; icon: ReactNode }> = {
  queued: { label: "Starting", tone: "accent", icon: <Spinner label="Live" /> },
  running: { label: "Running", tone: "accent", icon: <Spinner label="Live" /> },
  waiting: { label: "Needs you", tone: "wait", icon: <Hand /> },
  completed: { label: "Completed", tone: "success", icon: <Check /> },
  limit: { label: "Limit", tone: "wait", icon: <Gauge /> },
  failed: { label: "Failed", tone: "failure", icon: <CircleX /> },
  cancelled: { label: "Cancelled", tone: "neutral", icon: <CircleStop /> },
  interrupted: { label: "Interrupted", tone: "failure", icon: <Unplug /> },
};

export function StatusBadge({ status }: { status: RunStatus }): ReactNode {
  const { label, tone, icon } = LOOKS[status];
  return (
    <Badge tone={tone}>
      {icon}
      {label}
    </Badge>
  );
}
