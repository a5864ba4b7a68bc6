import { request } from "@/components/api/request";
import type { RunEvent } from "@/lib/domain/event";
import type { RunView } from "@/lib/domain/run";
import type { Result } from "@/lib/utils/result";

function runUrl(runId: string): string {
  return `/api/runs/${encodeURIComponent(runId)}`;
}

export function streamOf(runId: string): string {
  return `${runUrl(runId)}/stream`;
}

export function loadConversation(runId: string): Promise<Result<RunView[]>> {
  return request(runUrl(runId));
}

export function eventUrl(runId: string, seq: number): string {
  return `${runUrl(runId)}/events/${seq}`;
}

export function loadEvent(runId: string, seq: number): Promise<Result<RunEvent>> {
  return request(eventUrl(runId, seq));
}
