import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkbench } from "@/components/workbench/store";
import { activeVariant } from "@/lib/domain/new-project";

/** For someone who has not edited anything yet. */
export function NextStepHint(): ReactNode {
  const edited = useWorkbench(({ project }) => activeVariant(project).edits.length > 0);
  if (edited) return null;
  return (
    <p className="flex gap-1.5 px-1 text-muted text-xs">
      <Lightbulb className="mt-0.5" />
      Wrong tool? Select the one you expected, say in its description what it answers, and try
      again.
    </p>
  );
}
