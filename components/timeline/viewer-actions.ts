import { type ComponentType, createContext } from "react";
import type { RunEvent } from "@/lib/domain/event";
import type { GuardName } from "@/lib/domain/guards";
import type { RunView } from "@/lib/domain/run";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { Row } from "@/lib/trace/timeline/rows";
import type { Result } from "@/lib/utils/result";

/** All that the viewer asks of the page around it. What is left out is not offered. */
export type ViewerActions = {
  /** The whole of an event that viewers get in a light form. */
  loadEvent: (runId: string, seq: number) => Promise<Result<RunEvent>>;
  approve?: (runId: string, callId: string, allowed: boolean) => void;
  answer?: (runId: string, callId: string, reply: HandlerReply) => void;
  openTool?: (toolId: string) => void;
  /** Buttons that need a project: under a turn that has ended, for one of its rows, and on a diagnosis. */
  TurnActions?: ComponentType<{ run: RunView }>;
  RowActions?: ComponentType<{ run: RunView; row: Row }>;
  GuardFix?: ComponentType<{ guard: GuardName }>;
};

export const ViewerActionsContext = createContext<Partial<ViewerActions>>({});
