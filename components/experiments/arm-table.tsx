import type { ReactNode } from "react";
import { IntervalBar } from "@/components/charts/interval-bar";
import { LineChart } from "@/components/charts/line-chart";
import { Swatch } from "@/components/charts/swatch";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/section";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { gradingCaveat } from "@/lib/experiments/results/verdict-words";
import { formatCost, formatDuration } from "@/lib/trace/format";
import { plural } from "@/lib/utils/phrases";
import { armsOf, type ShownArm } from "./arms";

const whole = (value: number): string => Math.round(value).toLocaleString("en");

const RATES = [
  { key: "passed", label: "Passed", hint: "first try and recovery" },
  { key: "firstTry", label: "First try", hint: "as the model wrote it" },
  { key: "recovered", label: "After recovery", hint: "with repairs, retries" },
] as const;
const WITHHELD_RATES = [{ ...RATES[0], hint: "as far as it ran" }, RATES[1], RATES[2]] as const;
const FIRST_REPLY_RATES = [{ key: "passed", label: "Passed", hint: "first reply only" }] as const;

/** A column that no arm has a value for is left out. */
const MEASURES: { label: string; hint: string; of: (arm: ShownArm) => string | undefined }[] = [
  { label: "Steps", hint: "mean", of: ({ steps }) => steps.toFixed(1) },
  {
    label: "Latency",
    hint: "median / p95",
    of: ({ latencyMs: ms }) => ms && `${formatDuration(ms.median)} / ${formatDuration(ms.p95)}`,
  },
  {
    label: "Tokens",
    hint: "in / out, a run",
    of: ({ inputTokens, outputTokens = 0 }) =>
      inputTokens === undefined ? undefined : `${whole(inputTokens)} / ${whole(outputTokens)}`,
  },
  { label: "All tools", hint: "tokens", of: ({ toolTokens }) => `~${whole(toolTokens)}` },
  {
    label: "Shortlist saves",
    hint: "tokens",
    of: ({ tokensSaved }) =>
      tokensSaved === undefined ? undefined : tokensSaved > 0 ? `~${whole(tokensSaved)}` : "none",
  },
  {
    label: "Mocked",
    hint: "calls in all",
    of: ({ mocked }) => (mocked > 0 ? whole(mocked) : undefined),
  },
  {
    label: "Cost",
    hint: "a run",
    of: ({ costUsd }) => (costUsd ? `~${formatCost(costUsd)}` : undefined),
  },
];

export function ArmLabel({ arm }: { arm: ShownArm }): ReactNode {
  return (
    <span className="wrap-anywhere flex items-baseline gap-2">
      <Swatch colour={arm.colour} />
      {arm.label}
    </span>
  );
}

function Hint({ children }: { children: string }): ReactNode {
  return <span className="block font-normal text-2xs text-faint">{children}</span>;
}

export function ArmTable({ view }: { view: ExperimentView }): ReactNode {
  const arms = armsOf(view);
  const { repeats, firstStep } = view.plan;
  const measures = MEASURES.filter(({ of }) => arms.some(of));
  const hasWithheld = arms.some(({ withheld }) => withheld);
  const rates = firstStep ? FIRST_REPLY_RATES : hasWithheld ? WITHHELD_RATES : RATES;
  const caveat = gradingCaveat(arms);
  const measuredCases = Math.max(...arms.map((arm) => arm.measuredCases));
  return (
    <Section
      title="Pass rates"
      hint={`The band is the 95% interval.${firstStep ? "" : " A first try need only be right; after recovery, the calls must also have worked."}`}
    >
      {caveat && (
        <Callout tone="wait">
          {caveat}
          {measuredCases > 0 &&
            !view.plan.agent &&
            ` “Passed” and “After recovery” are of the ${plural(measuredCases, "case")} with no such mock.`}
        </Callout>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div tabIndex={0} className="overflow-x-auto rounded-lg border">
        <table className="w-full text-left [&_:is(td,th)]:px-2 sm:[&_:is(td,th)]:px-3">
          <thead className="eyebrow whitespace-nowrap bg-canvas">
            <tr className="*:py-1.5 *:font-medium">
              <td className="min-w-28 sm:min-w-32" />
              {rates.map(({ key, label, hint }) => (
                <th key={key} className="w-1/6">
                  {label} <Hint>{hint}</Hint>
                </th>
              ))}
              {measures.map(({ label, hint }) => (
                <th key={label} className="text-right">
                  {label} <Hint>{hint}</Hint>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {arms.map((arm) => (
              <tr key={arm.index} className="h-14 border-t">
                <th scope="row" className="font-medium">
                  <ArmLabel arm={arm} />
                </th>
                {arm.rated === 0 ? (
                  <td colSpan={rates.length + measures.length} className="text-faint">
                    {arm.trials === 0
                      ? "No run has been graded."
                      : "No case has been graded in every arm."}
                  </td>
                ) : (
                  <>
                    {rates.map(({ key }) => (
                      <td key={key}>
                        {arm[key] ? (
                          <IntervalBar value={arm[key]} colour={arm.colour} />
                        ) : (
                          <span className="text-faint">Not measured</span>
                        )}
                      </td>
                    ))}
                    {measures.map(({ label, of }) => (
                      <td
                        key={label}
                        className="whitespace-nowrap text-right text-muted tabular-nums"
                      >
                        {of(arm) ?? "–"}
                      </td>
                    ))}
                  </>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {repeats > 1 && measuredCases > 0 && (
        <div className="rounded-lg border p-3">
          <h3 className="eyebrow mb-2">pass^k: the chance that k tries of a case all pass</h3>
          <LineChart
            label="pass^k"
            steps={Array.from({ length: repeats }, (_, at) => `k = ${at + 1}`)}
            series={arms.map(({ label, colour, passK }) => ({
              label,
              colour,
              points: passK.map((value) => ({ value })),
            }))}
          />
        </div>
      )}
    </Section>
  );
}
