"use client";

import { Download, List, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { NothingYet } from "@/components/run/nothing-yet";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Input } from "@/components/ui/input";
import { LocalTime } from "@/components/ui/local-time";
import { Page } from "@/components/ui/page";
import { Spinner } from "@/components/ui/spinner";
import { REACTIONS, type Reaction } from "@/lib/domain/reactions";
import { formatKind } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";
import { CallTable } from "./call-table";
import { FilterSelect, InsightsHeader } from "./insights-header";
import { useCallLog } from "./use-call-log";
import { useFilter } from "./use-filter";

const TYPING_MS = 200;
const FILES = { jsonl: "JSON Lines", csv: "CSV" };

/** The filters that a click on a chart adds, and the label of the button that removes each. */
const EXTRA_FILTERS: Record<string, (value: string) => string> = {
  tool: (tool) => `Tool: ${tool}`,
  exists: (exists) => (exists === "no" ? "No such tool" : "Existing tools"),
  ended: () => "Ended runs",
  injected: () => "Not injected",
  field: (field) => `Field: ${field || "(all arguments)"}`,
  only: (only) => `Only ${only}`,
  reaction: (reaction) => `Next: ${REACTIONS[reaction as Reaction] ?? reaction}`,
};

function Search(): ReactNode {
  const { get, set } = useFilter();
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => set({ search: typed || undefined }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, set]);
  return (
    <Input
      type="search"
      aria-label="Search the calls"
      placeholder="Search names, arguments and results"
      className="min-w-0 grow basis-56"
      value={typed ?? get("search") ?? ""}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

export function CallLogPage({ classes }: { classes: string[] }): ReactNode {
  const { projectId, get, set, query } = useFilter();
  const route = `/api/projects/${projectId}/calls`;
  const { calls, next, loading, error, more } = useCallLog(projectId, query);
  if (!query && !loading && !error && calls.length === 0) {
    return (
      <Page className="gap-3">
        <InsightsHeader view="Call log" />
        <NothingYet icon={<List />} title="No calls yet">
          Every tool call is listed here, to search and download. Trials count when you choose
          Experiments above.
        </NothingYet>
      </Page>
    );
  }
  return (
    <Page className="min-h-120 gap-3">
      <InsightsHeader view="Call log" />
      <div className="flex flex-wrap gap-1.5">
        <Search />
        <FilterSelect
          label="Outcome"
          any="Any outcome"
          options={[
            ["ok", "Worked"],
            ["failed", "Failed"],
            ...classes.map((each): [string, string] => [each, `Failed: ${formatKind(each)}`]),
          ]}
          value={get("outcome")}
          onChange={(value) => set({ outcome: value })}
        />
        {Object.entries(EXTRA_FILTERS).map(([name, label]) => {
          const value = get(name);
          return (
            value !== undefined && (
              <Button
                key={name}
                title="Remove this filter"
                className="max-w-full"
                onClick={() => set({ [name]: undefined })}
              >
                <span className="truncate">{label(value)}</span>
                <X />
              </Button>
            )
          );
        })}
        {Object.entries(FILES).map(([format, label]) => (
          <a
            key={format}
            download
            href={`${route}/file?format=${format}&${query}`}
            title="Every call that matches this filter, with keys masked"
            className={buttonClass({ variant: "ghost" })}
          >
            <Download />
            {label}
          </a>
        ))}
      </div>
      <ErrorCallout error={error} />
      <CallTable
        key={query}
        calls={calls}
        empty={loading || error ? undefined : "No call matches this filter."}
      />
      <div className="flex min-h-7 shrink-0 items-center gap-2 text-muted text-xs">
        {loading && <Spinner label="Searching" />}
        <p role="status" className="grow">
          {loading && next && (
            <>
              Searched back to <LocalTime at={next.at} />
            </>
          )}
          {!loading &&
            calls.length > 0 &&
            (next ? `The latest ${plural(calls.length, "call")}` : plural(calls.length, "call"))}
        </p>
        {next && (
          <Button onClick={more} aria-disabled={loading}>
            Show older calls
          </Button>
        )}
      </div>
    </Page>
  );
}
