import { type ReactNode, useMemo } from "react";
import { useUrlState } from "@/components/browser/use-url-state";
import { useProjectActions } from "@/components/project/store";
import { Dialog } from "@/components/ui/dialog";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { focusOf } from "./arms";
import { CaseResults } from "./case-results";
import { ownReader } from "./reader";
import TrialsDialog from "./trials-dialog";
import { useTrialsQuery } from "./use-trials-query";

export default function RerunCasesDialog({ view }: { view: ExperimentView }): ReactNode {
  const [query, setUrlState] = useUrlState();
  const trials = useTrialsQuery();
  const { selectTool } = useProjectActions();
  const reader = useMemo(() => ownReader(view.id), [view.id]);
  const close = (): void => setUrlState({ show: undefined });

  function edit(toolId: string): void {
    trials.close();
    close();
    selectTool(toolId, "describe");
  }

  return (
    <>
      <Dialog
        size="xl"
        title="The last run of the cases"
        description="Each opens its runs."
        onClose={close}
      >
        <CaseResults
          cases={view.results.cases}
          focus={focusOf(view, null)}
          show={query.get("show")}
          onShow={(show) => setUrlState({ show })}
          onOpen={trials.open}
        />
      </Dialog>
      {trials.filter && (
        <TrialsDialog
          view={view}
          reader={reader}
          filter={trials.filter}
          onEdit={edit}
          onClose={trials.close}
        />
      )}
    </>
  );
}
