import {
  Check,
  CircleHelp,
  CircleStop,
  CircleX,
  Gauge,
  TrendingDown,
  TrendingUp,
} from "lucide-react";
import type { ReactNode } from "react";
import { IconBadge, type Look } from "@/components/ui/badge";
import { Spinner } from "@/components/ui/spinner";
import type { ExperimentStatus } from "@/lib/domain/experiment";
import type { Verdict } from "@/lib/domain/experiment-results";

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  better: { label: "Better", tone: "success", icon: <TrendingUp /> },
  worse: { label: "Worse", tone: "failure", icon: <TrendingDown /> },
  inconclusive: { label: "Inconclusive", tone: "neutral", icon: <CircleHelp /> },
};

const STATUS_LOOKS: Record<ExperimentStatus, Look> = {
  running: { label: "Running", tone: "accent", icon: <Spinner label="Live" /> },
  completed: { label: "Completed", tone: "neutral", icon: <Check /> },
  stopped: { label: "Stopped", tone: "wait", icon: <CircleStop /> },
  budget: { label: "Budget spent", tone: "wait", icon: <Gauge /> },
  failed: { label: "Failed", tone: "failure", icon: <CircleX /> },
};

export function ExperimentStatusBadge({ status }: { status: ExperimentStatus }): ReactNode {
  return <IconBadge {...STATUS_LOOKS[status]} />;
}
