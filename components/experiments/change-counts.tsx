import clsx from "clsx";
import { ArrowDown, ArrowUp, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import type { CaseChange, Comparison } from "@/lib/domain/experiment-results";

export const CHANGES = [
  { key: "fixed", label: "fixed", Icon: ArrowUp, colour: "text-success" },
  { key: "regressed", label: "regressed", Icon: ArrowDown, colour: "text-failure" },
  { key: "stillFailing", label: "still failing", Icon: Minus, colour: "text-wait" },
] as const;

type Props = { comparison: Comparison; size?: "sm"; onOpen: (change: CaseChange) => void };

export function ChangeCounts({ comparison, size, onOpen }: Props): ReactNode {
  return CHANGES.map(({ key, label, Icon, colour }) => {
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
          <b className="font-semibold">{count.toLocaleString("en")}</b> {label}
        </span>
      </button>
    );
  });
}
