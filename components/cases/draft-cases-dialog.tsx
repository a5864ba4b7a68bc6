import { skipToken } from "@tanstack/react-query";
import { Sparkles, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { queries } from "@/components/api/client";
import { BudgetFields } from "@/components/budget/budget-fields";
import { EstimateLine } from "@/components/budget/estimate-line";
import { ModelButton } from "@/components/model/model-button";
import { useProject } from "@/components/project/store";
import { useSavedQuery } from "@/components/project/use-saved-query";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Group } from "@/components/ui/group";
import { NumberInput } from "@/components/ui/number-input";
import { ProgressBar } from "@/components/ui/progress-bar";
import type { Case } from "@/lib/domain/case";
import { NEEDS_AN_LLM } from "@/lib/domain/draft";
import type { Budget } from "@/lib/domain/experiment";
import { budgetLeft } from "@/lib/domain/ledger";
import { LIMITS } from "@/lib/domain/limits";
import { isFree } from "@/lib/models/providers";
import { toggled } from "@/lib/utils/collections";
import { plural } from "@/lib/utils/phrases";
import { conditionsOf, expectedText } from "./case-text";
import { useCaseChanges } from "./use-case-changes";
import { type DraftedCase, useDrafts } from "./use-drafts";

const KINDS = { ordinary: "", "near-miss": "near miss", "no-tool": "no tool fits" };

type RowProps = { draft: DraftedCase; isKept: boolean; onChange: (isKept: boolean) => void };

function DraftRow({ draft: { kind, test }, isKept, onChange }: RowProps): ReactNode {
  const expected = [expectedText(test.expect.map(({ tool }) => tool)), conditionsOf(test)];
  return (
    <li className="flex items-center gap-2 px-3 py-1.5">
      <Checkbox
        className="min-w-0 grow gap-3"
        checked={isKept}
        onChange={onChange}
        label={
          <span className="wrap-anywhere">
            {test.prompt}
            <span className="block font-mono text-muted text-xs">
              {expected.filter(Boolean).join(" · ")}
            </span>
          </span>
        }
      />
      {KINDS[kind] && <Badge>{KINDS[kind]}</Badge>}
    </li>
  );
}

/** `left` is what drafting has not spent of the budget. `add` saves `kept` and closes the dialog. */
export type Drafted = { kept: Case[]; left: Budget; add: () => void };

/** `footer` replaces the button that adds the cases, and may run them on the project's model. */
type Props = { onClose: () => void; footer?: (drafted: Drafted) => ReactNode };

export default function DraftCasesDialog({ onClose, footer }: Props): ReactNode {
  const tested = useProject(({ project }) => project.model);
  const [model, setModel] = useState(tested);
  const [count, setCount] = useState(30);
  const [refused, setRefused] = useState<string[]>([]);
  const { drafts, progress, busy, error, spent, start, stop, takeStarters } = useDrafts();
  const { add } = useCaseChanges();
  const kept = drafts.map(({ test }) => test).filter(({ id }) => !refused.includes(id));
  const isMatcher = model.provider === "builtin";
  const projectId = useProject((state) => state.projectId);
  const [typedBudget, setBudget] = useState<Budget>({});
  const isPaid = !isFree(model) || (footer !== undefined && !isFree(tested));
  const budget = isPaid ? typedBudget : {};
  const estimate = useSavedQuery(
    queries.cases.estimateDrafts.queryOptions({
      input: isMatcher || !model.id ? skipToken : { projectId, model, count, budget },
    }),
  );
  const problem = estimate.error ?? error;
  const areStarters = drafts.some(({ test }) => test.labelledBy !== "model");

  function addKept(): void {
    add(kept);
    onClose();
  }

  return (
    <Dialog
      size="xl"
      title="Draft cases"
      description="A model writes ordinary questions, near misses between similar tools, and questions that no tool fits."
      onClose={onClose}
      footer={
        footer?.({ kept, left: budgetLeft(budget, spent), add: addKept }) ?? (
          <Button
            variant={drafts.length > 0 ? "primary" : "secondary"}
            disabled={kept.length === 0}
            onClick={addKept}
          >
            Add {kept.length > 0 ? plural(kept.length, "case") : "cases"}
          </Button>
        )
      }
    >
      <div className="flex flex-col gap-3">
        <div className="flex flex-wrap items-end gap-3">
          <Group label="Written by">
            <ModelButton label="Written by" value={model} onChange={setModel} />
          </Group>
          <Field label="About how many" className="w-28">
            <NumberInput
              required
              min={1}
              max={LIMITS.drafts}
              value={count}
              onChange={(next = 1) => setCount(next)}
            />
          </Field>
          <Button
            variant={drafts.length > 0 || busy ? "secondary" : "primary"}
            disabled={!busy && (estimate.loading || !estimate.value)}
            onClick={() => (busy ? stop() : start(model, count, budget))}
          >
            {busy ? <Square /> : <Sparkles />}
            {busy ? "Stop" : `Draft${drafts.length > 0 ? " more" : ""}`}
          </Button>
          {estimate.value && (
            <div role="status" aria-label="Estimate" className="pb-1">
              <EstimateLine estimate={estimate.value} />
            </div>
          )}
        </div>
        {isPaid && (
          <div className="grid max-w-md grid-cols-2 gap-3">
            <BudgetFields budget={typedBudget} onChange={setBudget} />
          </div>
        )}
        {isMatcher && drafts.length === 0 && (
          <Callout
            action={
              <Button variant="primary" disabled={busy} onClick={takeStarters}>
                Use starter cases
              </Button>
            }
          >
            {NEEDS_AN_LLM} Starter cases need none.
          </Callout>
        )}
        {busy && <ProgressBar done={progress.done} total={progress.trials} />}
        <ErrorCallout error={problem} />
        {drafts.length > 0 && (
          <>
            <p className="text-muted">
              {areStarters
                ? "Starter cases repeat the tools' descriptions with made-up values, so they are easy to pass. Add what your users really ask."
                : "Untick any whose label is wrong. The rest are added as model-labelled."}
            </p>
            <ul
              aria-label="Drafts"
              className="max-h-[45dvh] divide-y overflow-auto rounded-lg border"
            >
              {drafts.map((draft) => (
                <DraftRow
                  key={draft.test.id}
                  draft={draft}
                  isKept={!refused.includes(draft.test.id)}
                  onChange={(isKept) => setRefused(toggled(refused, draft.test.id, !isKept))}
                />
              ))}
            </ul>
          </>
        )}
      </div>
    </Dialog>
  );
}
