import clsx from "clsx";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Severity } from "@/lib/domain/finding";
import { plural } from "@/lib/utils/phrases";

const LOOKS = {
  error: { Icon: CircleAlert, colour: "text-failure" },
  warning: { Icon: TriangleAlert, colour: "text-wait" },
  note: { Icon: Info, colour: "text-faint" },
};

export function SeverityIcon({
  severity,
  className,
}: {
  severity: Severity;
  className?: string;
}): ReactNode {
  const { Icon, colour } = LOOKS[severity];
  return <Icon role="img" aria-label={severity} className={clsx(colour, className)} />;
}

type CountsProps = { items: { severity: Severity }[]; severities?: Severity[] };

export function SeverityCounts({
  items,
  severities = ["error", "warning", "note"],
}: CountsProps): ReactNode {
  return severities.map((severity) => {
    const count = items.filter((item) => item.severity === severity).length;
    if (count === 0) return null;
    const { Icon, colour } = LOOKS[severity];
    return (
      <span
        key={severity}
        role="img"
        aria-label={plural(count, severity)}
        title={plural(count, severity)}
        className={clsx(
          "flex shrink-0 items-center gap-0.5 font-normal text-2xs tabular-nums",
          colour,
        )}
      >
        <Icon className="size-3" />
        {count}
      </span>
    );
  });
}
