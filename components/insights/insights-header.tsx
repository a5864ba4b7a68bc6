import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { Select } from "@/components/ui/input";
import { Link } from "@/components/ui/navigation";
import { modelName, periodLabel } from "./labels";
import { useFilter } from "./use-filter";

const TIMES: [string, string][] = [
  ["24", "Last 24 hours"],
  ["168", "Last 7 days"],
  ["720", "Last 30 days"],
];
const ORIGINS: [string, string][] = [
  ["workbench", "Workbench"],
  ["imported", "Imported"],
  ["experiment", "Experiments"],
  ["all", "All, with experiments"],
  ["discarded", "Trials cut short or run again"],
];

type FilterSelectProps = {
  label: string;
  /** The label shown when nothing is chosen. */
  any: string;
  options: [value: string, label: string][];
  value?: string;
  onChange: (value: string | undefined) => void;
};

export function FilterSelect({
  label,
  any,
  options,
  value,
  onChange,
}: FilterSelectProps): ReactNode {
  const isListed = value === undefined || options.some(([option]) => option === value);
  return (
    <Select
      aria-label={label}
      options={options}
      className="min-w-0 max-w-52 grow basis-40 sm:grow-0 sm:basis-auto"
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">{any}</option>
      {!isListed && <option>{value}</option>}
    </Select>
  );
}

/** The tabs of the two views, and the filters that they share. */
export function InsightsHeader({ view }: { view: "Overview" | "Call log" }): ReactNode {
  const { projectId, get, set, scope, logUrl } = useFilter();
  const { data: choices } = useQuery(
    queries.insights.choices.queryOptions({ input: { projectId } }),
  );
  const bound = (name: string) => ({
    value: get(name),
    onChange: (value?: string) => set({ [name]: value }),
  });
  const period = get("from") && get("to") && periodLabel(Number(get("from")), Number(get("to")));
  const views = { Overview: `/p/${projectId}/insights?${scope}`, "Call log": logUrl() };
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <h1 className="font-semibold text-lg">Insights</h1>
      <nav aria-label="Insights" className="mr-auto flex rounded-md bg-hover p-0.5">
        {Object.entries(views).map(([label, href]) => (
          <Link
            key={label}
            href={href}
            aria-current={label === view ? "page" : undefined}
            className="flex h-6 items-center rounded px-2 font-medium text-muted text-xs hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs"
          >
            {label}
          </Link>
        ))}
      </nav>
      <div className="flex min-w-0 flex-wrap gap-1.5">
        <FilterSelect
          label="Time"
          any="All time"
          options={TIMES}
          value={period || get("hours")}
          onChange={(hours) => set({ hours, from: undefined, to: undefined })}
        />
        <FilterSelect
          label="Runs from"
          any="Workbench and imported"
          options={ORIGINS}
          {...bound("origin")}
        />
        <FilterSelect
          label="Model"
          any="All models"
          options={choices?.models.map((model) => [model, modelName(model)]) ?? []}
          {...bound("model")}
        />
        <FilterSelect
          label="Variant"
          any="All variants"
          options={choices?.variants.map((variant) => [variant, variant]) ?? []}
          {...bound("variant")}
        />
      </div>
    </div>
  );
}
