import { createContext } from "react";
import type { RunEvent } from "@/lib/domain/event";
import type { Result } from "@/lib/domain/result";

/** All that the viewer asks of the page around it. What is left out is not offered. */
export type ViewerActions = {
  /** The whole of an event that viewers get in a light form. */
  loadEvent: (runId: string, seq: number) => Promise<Result<RunEvent>>;
  approve?: (runId: string, callId: string, allowed: boolean) => void;
  openTool?: (toolId: string) => void;
};

export const ViewerActionsContext = createContext<Partial<ViewerActions>>({});
