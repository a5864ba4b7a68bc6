import { Check, CircleStop, CircleX, FileText, Gauge, Hand, History, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { IconBadge, type Look } from "@/components/ui/badge";
import { Spinner } from "@/components/ui/spinner";
import type { RunStatus } from "@/lib/domain/run";

export type ShownStatus = RunStatus | "imported" | "reused" | "copied" | "doubtful";

const LOOKS: Record<ShownStatus, Look> = {
  imported: { label: "Transcript", tone: "neutral", icon: <FileText /> },
  reused: { label: "Reused", tone: "neutral", icon: <History /> },
  copied: { label: "Unfinished copy", tone: "neutral", icon: <FileText /> },
  queued: { label: "Starting", tone: "accent", icon: <Spinner label="Live" /> },
  running: { label: "Running", tone: "accent", icon: <Spinner label="Live" /> },
  waiting: { label: "Needs you", tone: "wait", icon: <Hand /> },
  completed: { label: "Completed", tone: "success", icon: <Check /> },
  doubtful: { label: "Completed", tone: "neutral", icon: <Check /> },
  limit: { label: "Limit", tone: "wait", icon: <Gauge /> },
  failed: { label: "Failed", tone: "failure", icon: <CircleX /> },
  cancelled: { label: "Cancelled", tone: "neutral", icon: <CircleStop /> },
  interrupted: { label: "Interrupted", tone: "failure", icon: <Unplug /> },
};

export function StatusBadge({ status }: { status: ShownStatus }): ReactNode {
  return <IconBadge {...LOOKS[status]} />;
}
