import clsx from "clsx";
import { ArrowDown, ArrowUp, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import type { CaseChange, Comparison, ExperimentView } from "@/lib/domain/experiment-results";
import { changeWords, hasTwoModels } from "@/lib/experiments/results/verdict-words";

export const CHANGES = [
  { key: "fixed", Icon: ArrowUp, colour: "text-success" },
  { key: "regressed", Icon: ArrowDown, colour: "text-failure" },
  { key: "stillFailing", Icon: Minus, colour: "text-wait" },
] as const;

type Props = {
  view: ExperimentView;
  comparison: Comparison;
  size?: "sm";
  onOpen: (change: CaseChange) => void;
};

export function ChangeCounts({ view, comparison, size, onOpen }: Props): ReactNode {
  const words = changeWords(hasTwoModels(view.plan.arms, comparison));
  return CHANGES.map(({ key, Icon, colour }) => {
    const count = comparison[key].length;
    return (
      <button
        key={key}
        type="button"
        disabled={count === 0}
        className={clsx(
          buttonClass({ size }),
          "font-normal tabular-nums opacity-100! disabled:border-line disabled:text-muted",
        )}
        onClick={() => onOpen(key)}
      >
        <Icon className={count > 0 ? colour : "text-faint"} />
        <span>
          <b className="font-semibold">{count.toLocaleString("en")}</b> {words[key]}
        </span>
      </button>
    );
  });
}
