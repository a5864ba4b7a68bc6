import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { FindingFix } from "@/lib/domain/finding";

type Props = { fixes: FindingFix[]; disabled?: boolean; onApply: (fix: FindingFix) => void };

/** The first fix, with the others folded away. */
export function FixButtons({ fixes, disabled, onApply }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <div className="flex flex-wrap gap-1.5">
      {(showsAll ? fixes : fixes.slice(0, 1)).map((fix) => (
        <Button
          key={fix.label}
          size="sm"
          className="max-w-full"
          title={
            fix.edits.flatMap((edit) => ("text" in edit ? edit.text : [])).join("\n") || fix.label
          }
          disabled={disabled}
          onClick={() => onApply(fix)}
        >
          <Wrench className="text-accent" />
          <span className="truncate">{fix.label}</span>
        </Button>
      ))}
      {fixes.length > 1 && (
        <Button
          size="sm"
          variant="ghost"
          aria-expanded={showsAll}
          onClick={() => setShowsAll(!showsAll)}
        >
          {showsAll ? "Fewer" : "Other fixes"}
        </Button>
      )}
    </div>
  );
}
