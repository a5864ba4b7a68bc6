import clsx from "clsx";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/navigation";
import { Section } from "@/components/ui/section";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { Insights } from "@/lib/domain/insights";
import { formatDuration } from "@/lib/trace/format";
import { stringifyJson } from "@/lib/utils/json";
import { costText, successText, tokensText } from "./figures";
import { modelName, whole } from "./labels";
import { useFilter } from "./use-filter";

const TABLE = "max-h-120 [&_.text-right]:tabular-nums";
const PERCENTILES = [
  ["p50", "max-sm:hidden"],
  ["p95", "max-sm:hidden"],
  ["p99", "max-md:hidden"],
] as const;

export function ToolTable({ tools }: Pick<Insights, "tools">): ReactNode {
  const { logUrl } = useFilter();
  return (
    <Section
      title="Tools"
      hint="Latency runs from the handler's start to the result, with retries, and is accurate to within 5%. Refused calls and transcripts without times have none."
    >
      <VirtualTable
        label="Tools"
        className={TABLE}
        empty="The model called no tool."
        rows={tools.map((tool) => ({ ...tool, id: `${tool.invented} ${tool.tool}` }))}
        head={
          <>
            <th>Tool</th>
            <th className="w-21 text-right">Calls</th>
            <th className="w-20 text-right">Errors</th>
            <th className="w-20 text-right max-md:hidden">Success</th>
            <th className="w-20 text-right max-sm:hidden">Retries</th>
            {PERCENTILES.map(([name, hidden]) => (
              <th key={name} className={clsx("w-22 text-right", hidden)}>
                {name}
              </th>
            ))}
          </>
        }
        cells={({ tool, name, invented, calls, failed, mocked, struck, retries, latency }) => (
          <>
            <td>
              <div className="flex items-center gap-1.5 overflow-hidden">
                <span className="max-w-full shrink-0">
                  <Link
                    href={logUrl({ tool, exists: invented ? "no" : "yes" })}
                    className={`${ROW_OPENER} font-mono text-xs`}
                  >
                    {name || "(no name)"}
                  </Link>
                </span>
                {name !== tool && <Badge>{tool} in the source</Badge>}
                {invented && <Badge tone="failure">no such tool</Badge>}
                {mocked > 0 && (
                  <Badge>{mocked === calls ? "mock" : `${whole(mocked)} by a mock`}</Badge>
                )}
                {struck > 0 && <Badge>{whole(struck)} injected</Badge>}
              </div>
            </td>
            <td className="text-right">{whole(calls)}</td>
            <td className="text-right">
              {failed > 0 ? (
                <Link
                  href={logUrl({ tool, exists: invented ? "no" : "yes", outcome: "failed" })}
                  className="relative font-semibold text-failure hover:underline"
                >
                  {whole(failed)}
                </Link>
              ) : (
                <span className="text-faint">0</span>
              )}
            </td>
            <td className="text-right text-muted max-md:hidden">
              {successText({ calls, failed })}
            </td>
            <td className="text-right text-muted max-sm:hidden">{whole(retries)}</td>
            {PERCENTILES.map(([name, hidden]) => (
              <td key={name} className={clsx("text-right text-muted", hidden)}>
                {latency ? formatDuration(latency[name]) : "–"}
              </td>
            ))}
          </>
        )}
      />
    </Section>
  );
}

export function SetupTable({ setups }: Pick<Insights, "setups">): ReactNode {
  const { logUrl } = useFilter();
  return (
    <Section title="Models and variants">
      <VirtualTable
        label="Models and variants"
        className={TABLE}
        rows={setups.map((setup) => ({
          ...setup,
          id: stringifyJson([setup.model, setup.variant]),
        }))}
        head={
          <>
            <th>Model</th>
            <th className="w-1/4">Variant</th>
            <th className="w-20 text-right max-md:hidden">Runs</th>
            <th className="w-21 text-right max-sm:hidden">Calls</th>
            <th className="w-20 text-right">Success</th>
            <th className="w-24 text-right max-sm:hidden">Tokens</th>
            <th className="w-26 text-right max-sm:hidden">Cost</th>
          </>
        }
        cells={({ model, variant, ...totals }) => (
          <>
            <td>
              <Link href={logUrl({ model, variant })} className={ROW_OPENER}>
                {modelName(model)}
              </Link>
            </td>
            <td className="text-muted">
              {variant} {totals.mocked > 0 && <Badge>{whole(totals.mocked)} by a mock</Badge>}
            </td>
            <td className="text-right text-muted max-md:hidden">{whole(totals.runs)}</td>
            <td className="text-right text-muted max-sm:hidden">{whole(totals.calls)}</td>
            <td className="text-right">{successText(totals)}</td>
            <td className="text-right text-muted max-sm:hidden">{tokensText(totals)}</td>
            <td className="text-right text-muted max-sm:hidden">{costText(totals)}</td>
          </>
        )}
      />
    </Section>
  );
}
