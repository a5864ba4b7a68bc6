import { type ComponentType, createContext } from "react";
import type { RunEvent } from "@/lib/domain/event";
import type { GuardName } from "@/lib/domain/guards";
import type { RunView } from "@/lib/domain/run";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { Diagnosis } from "@/lib/trace/diagnoses/diagnosis";
import type { Row } from "@/lib/trace/timeline/rows";
import type { Result } from "@/lib/utils/result";

/** The actions that the page gives the viewer. The viewer shows no control for one that is left out. */
export type ViewerActions = {
  /** Loads an event in full, with its request body or its large result. */
  loadEvent: (runId: string, seq: number) => Promise<Result<RunEvent>>;
  /** By run id: the diagnoses that only the server can make, of a run and its earlier turns. */
  loadQuietFailures?: (runId: string) => Promise<Record<string, Diagnosis[]>>;
  approve?: (runId: string, callId: string, allowed: boolean) => Promise<void>;
  answer?: (runId: string, callId: string, reply: HandlerReply) => void;
  /** Opens a tool's description. `runId` is the turn that the user wants to fix. */
  openTool?: (toolId: string, runId?: string) => void;
  /** Buttons that need a project: under a turn that has ended, for one of its rows, and on a diagnosis. */
  TurnActions?: ComponentType<{ run: RunView; diagnoses: Diagnosis[] }>;
  RowActions?: ComponentType<{ run: RunView; row: Row }>;
  GuardFix?: ComponentType<{ guard: GuardName }>;
};

export const ViewerActionsContext = createContext<Partial<ViewerActions>>({});
