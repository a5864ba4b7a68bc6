import { FileDiff } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { LazyApplyDialog } from "@/components/export/lazy-apply-dialog";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import type { Comparison, ExperimentView } from "@/lib/domain/experiment-results";
import { activeVariant } from "@/lib/domain/new-project";
import { canonicalJson } from "@/lib/utils/json";

type Props = { view: ExperimentView; comparison: Comparison };

/** Leads to the diff of the edits that were tested, and never to that of any others. */
export function ApplyStep({ view, comparison }: Props): ReactNode {
  const project = useProject((state) => state.project);
  const [shownId, setShownId] = useState<string>();
  const tested = view.plan.arms[comparison.arm]?.variant;
  const baseline = view.plan.arms[comparison.baseline]?.variant;
  if (!tested?.edits.length || tested.id === baseline?.id || view.status !== "completed")
    return null;
  const same = [activeVariant(project), ...project.variants].find(
    ({ edits }) => canonicalJson(edits) === canonicalJson(tested.edits),
  );
  // The optimizer offers its own descriptions, on its own page.
  if (!same && view.kind === "optimizer") return null;

  return (
    <div className="sm:ml-auto">
      {same ? (
        <Button
          variant={comparison.verdict === "better" ? "primary" : "secondary"}
          onClick={() => setShownId(same.id)}
        >
          <FileDiff /> Apply to source…
        </Button>
      ) : (
        <p className="text-faint text-xs">“{tested.name}” has been applied or changed since.</p>
      )}
      <Suspense>
        {shownId && <LazyApplyDialog variantId={shownId} onClose={() => setShownId(undefined)} />}
      </Suspense>
    </div>
  );
}
