import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { LocalTime } from "@/components/ui/local-time";
import { Link } from "@/components/ui/navigation";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { LoggedCall } from "@/lib/domain/insights";
import { formatDuration, formatKind } from "@/lib/trace/format";
import { asText } from "@/lib/utils/json";

export function CallTable({ calls, empty }: { calls: LoggedCall[]; empty?: string }): ReactNode {
  const projectId = useProject((state) => state.projectId);
  return (
    <VirtualTable
      label="Calls"
      className="min-h-0"
      empty={empty}
      rows={calls.map((call) => ({ ...call, id: `${call.runId} ${call.seq}` }))}
      head={
        <>
          <th className="md:w-48">Tool</th>
          <th className="md:w-48">Outcome</th>
          <th className="max-md:hidden">Arguments</th>
          <th className="max-lg:hidden">Result</th>
          <th className="w-21 text-right max-sm:hidden">Latency</th>
          <th className="w-35 text-right max-sm:hidden">Time</th>
        </>
      }
      cells={(call) => (
        <>
          <td>
            <Link
              href={`/p/${projectId}/runs/${call.runId}?row=${call.seq}`}
              className={`${ROW_OPENER} font-mono text-xs`}
            >
              {call.name || "(no name)"}
            </Link>
          </td>
          <td>
            <div className="flex gap-1 overflow-hidden">
              <Badge tone={call.outcome === "ok" ? "tool" : "failure"}>
                {formatKind(call.outcome)}
              </Badge>
              {call.injected && <Badge>injected</Badge>}
              {call.mock && <Badge>mock</Badge>}
              {call.attempts > 1 && <Badge tone="wait">{call.attempts} attempts</Badge>}
              {call.outcome === "ok" && call.fields.length > 0 && (
                <Badge tone="wait">repaired</Badge>
              )}
              {call.origin !== "workbench" && <Badge>{call.origin}</Badge>}
            </div>
          </td>
          <td className="font-mono text-muted text-xs max-md:hidden">{asText(call.arguments)}</td>
          <td className="font-mono text-muted text-xs max-lg:hidden">{asText(call.result)}</td>
          <td className="text-right text-muted tabular-nums max-sm:hidden">
            {call.latencyMs === undefined ? "–" : formatDuration(call.latencyMs)}
          </td>
          <td className="text-right text-muted tabular-nums max-sm:hidden">
            <LocalTime at={call.at} />
          </td>
        </>
      )}
    />
  );
}
