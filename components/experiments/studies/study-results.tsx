import type { ReactNode } from "react";
import { BASELINE_COLOUR, seriesColour } from "@/components/charts/colours";
import { IntervalBar } from "@/components/charts/interval-bar";
import { LineChart, type Point } from "@/components/charts/line-chart";
import type { ExperimentView, Rate } from "@/lib/domain/experiment-results";
import { gradingCaveat, MATCHER_CAVEAT } from "@/lib/experiments/results/verdict-words";
import {
  differingCases,
  guardsReading,
  modelsReading,
  parallelReading,
  sizePoints,
  toolsetSizeReading,
} from "@/lib/experiments/studies/readings";
import { formatKind, formatPercent } from "@/lib/trace/format";
import { listed } from "@/lib/utils/phrases";
import { ArmLabel } from "../arm-table";
import { armsOf } from "../arms";
import { TallyTable } from "../case-results";
import type { OpenTrials } from "../use-trials-query";

type Props = { view: ExperimentView; onOpen: OpenTrials };

function pointOf({ rate, low, high }: Rate): Point {
  return { value: rate, low, high };
}

function GuardsChart({ view }: Props): ReactNode {
  const arms = armsOf(view);
  if (arms.some(({ recovered }) => !recovered)) return null;
  const faults = view.plan.arms[0]?.faults ?? [];
  return (
    <>
      <LineChart
        label="Success by guard"
        steps={arms.map(({ label }) => label)}
        series={[
          {
            label: "Succeeded in the end",
            colour: seriesColour(0),
            points: arms.flatMap(({ recovered }) => (recovered ? pointOf(recovered) : [])),
          },
        ]}
      />
      <p className="text-muted">{parallelReading(view)}</p>
      <p className="text-faint text-xs">
        Injected faults, chosen by the seed:{" "}
        {listed(
          faults.map(({ kind, rate }) => `${formatKind(kind)} in ${formatPercent(rate)} of calls`),
        )}
        .
      </p>
    </>
  );
}

function ToolsetSizeChart({ view }: Props): ReactNode {
  const points = sizePoints(view);
  const kept = view.plan.arms[0]?.guards.shortlist.tools;
  return (
    <LineChart
      label="Right at the first try, by the number of tools"
      steps={points.map(({ size }) => `${size} tools`)}
      series={[
        {
          label: "Every tool sent",
          colour: BASELINE_COLOUR,
          points: points.map(({ plain }) => pointOf(plain)),
        },
        {
          label: `A shortlist of ${kept} sent`,
          colour: seriesColour(0),
          points: points.map(({ shortlisted }) => pointOf(shortlisted)),
        },
      ]}
    />
  );
}

function ModelsChart({ view, onOpen }: Props): ReactNode {
  const arms = armsOf(view);
  const differing = differingCases(view);
  return (
    <>
      <figure
        aria-label="Right at the first try, by model"
        className="grid items-center gap-x-6 gap-y-1 sm:grid-cols-[minmax(0,16rem)_1fr]"
      >
        <figcaption className="eyebrow col-span-full">Right at the first try</figcaption>
        {arms.map((arm) => (
          <div key={arm.index} className="contents">
            <ArmLabel arm={arm} />
            <IntervalBar value={arm.firstTry} colour={arm.colour} />
          </div>
        ))}
      </figure>
      {differing.length > 0 && (
        <TallyTable
          label="Cases on which they differ"
          rows={differing}
          arms={arms}
          onOpen={onOpen}
        />
      )}
    </>
  );
}

const STUDIES = {
  guards: { read: guardsReading, Chart: GuardsChart },
  "toolset-size": { read: toolsetSizeReading, Chart: ToolsetSizeChart },
  models: { read: modelsReading, Chart: ModelsChart },
};

export function isStudy(kind: string): kind is keyof typeof STUDIES {
  return Object.hasOwn(STUDIES, kind);
}

/** A study's reading and its chart. For any other experiment, nothing. */
export function StudyResults({ view, onOpen }: Props): ReactNode {
  const { kind, plan, progress, results } = view;
  if (!isStudy(kind) || results.arms.some(({ rated }) => rated === 0)) return null;
  const { read, Chart } = STUDIES[kind];
  const caveat = gradingCaveat(results.arms);
  return (
    <section aria-label="Reading" className="flex flex-col gap-3 rounded-lg border p-4">
      <div>
        <h2 className="wrap-anywhere text-pretty font-semibold text-base">
          {progress.done < progress.trials
            ? "So far. The reading comes when every run is done."
            : read(view)}
        </h2>
        {plan.arms.some(({ model }) => model.provider === "builtin") && (
          <p className="text-muted">{MATCHER_CAVEAT}</p>
        )}
        {caveat && <p className="wrap-anywhere text-muted">{caveat}</p>}
      </div>
      <Chart view={view} onOpen={onOpen} />
    </section>
  );
}
