import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Link } from "@/components/ui/navigation";
import { Section } from "@/components/ui/section";
import type { Fix } from "@/lib/domain/insights";
import { plural } from "@/lib/utils/phrases";
import { useFilter } from "./use-filter";

export function FixList({ fixes }: { fixes: Fix[] }): ReactNode {
  const { projectId, logUrl } = useFilter();
  const urlOf = ({ place }: Fix): string =>
    `/p/${projectId}${place ? `?${new URLSearchParams({ tool: place.toolId, tab: place.tab })}` : ""}`;
  return (
    <Section
      title="Fix first"
      hint="Ordered by the number of calls that each problem affects. Injected faults are left out."
    >
      {fixes.length === 0 ? (
        <Callout tone="success">No call failed in a way that points to a fix.</Callout>
      ) : (
        <ol className="divide-y rounded-lg border">
          {fixes.map((fix, index) => (
            <li
              key={logUrl(fix.filter)}
              className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-2"
            >
              <div className="flex min-w-0 grow basis-80 gap-3">
                <span className="text-faint tabular-nums">{index + 1}</span>
                <div className="wrap-anywhere min-w-0">
                  <p className="font-medium">
                    <InlineCode text={fix.title} />
                  </p>
                  <p className="text-muted text-xs">
                    <InlineCode text={fix.advice} />
                  </p>
                </div>
              </div>
              <Link href={logUrl(fix.filter)} className="link ml-auto tabular-nums">
                {plural(fix.calls, "call")}
              </Link>
              <Link href={urlOf(fix)} className={`${buttonClass()} w-38`}>
                {fix.action}
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}
