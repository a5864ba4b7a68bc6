import { Plus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input, Textarea } from "@/components/ui/input";
import type { Case } from "@/lib/domain/case";
import { turnsOf } from "@/lib/domain/case-tools";
import { caseProblem } from "@/lib/experiments/cases/check-case";
import { plural } from "@/lib/utils/phrases";
import { readTurn, type TurnForm, turnForm, withTurns } from "./case-form";
import { HistoryFields } from "./history-fields";
import { JudgePicker } from "./judge-picker";
import { EMPTY_TURN, historyProblem } from "./past-messages";
import { TurnFields } from "./turn-fields";
import { useCaseChanges } from "./use-case-changes";

type Props = { existing?: Case; onClose: () => void };

/** A later turn keeps its key, and with it its open parts, when one before it is removed. */
type KeyedTurn = TurnForm & { key: number };

export default function CaseDialog({ existing, onClose }: Props): ReactNode {
  const formId = useId();
  const { add, replace, remove } = useCaseChanges();
  const projectTools = useProject(({ analysis }) => analysis.tools);
  const [typed, setTyped] = useState<Case>(
    () =>
      existing ?? {
        id: `case-${Date.now().toString(36)}`,
        prompt: "",
        expect: projectTools.slice(0, 1).map(({ id }) => ({ tool: id })),
        labelledBy: "user",
      },
  );
  const [turns, setTurns] = useState<KeyedTurn[]>(() =>
    turnsOf(typed).map((turn, key) => ({ ...turnForm(turn), key })),
  );
  const [submitted, setSubmitted] = useState(false);
  const change = (fields: Partial<Case>): void => setTyped({ ...typed, ...fields });
  const { history = [], afterPrompt = [] } = typed;
  const tools = typed.tools?.map((tool) => ({ ...tool, id: tool.name })) ?? projectTools;

  function read(): { saved?: Case; problem?: string } {
    const [first, ...followUps] = turns.flatMap((turn) => readTurn(turn, tools) ?? []);
    if (!first || followUps.length + 1 < turns.length) return {};
    const saved = withTurns(typed, first, followUps);
    const toolIds = new Set(tools.map(({ id }) => id));
    const problem = historyProblem([...history, ...afterPrompt]) ?? caseProblem(saved, toolIds);
    return problem ? { problem } : { saved };
  }

  function save(): void {
    setSubmitted(true);
    const { saved } = read();
    if (!saved) return;
    if (existing) replace(saved);
    else add([saved]);
    onClose();
  }

  function addTurn(): void {
    const key = (turns.at(-1)?.key ?? 0) + 1;
    setTurns([...turns, { ...turnForm({ prompt: "", expect: [] }), key }]);
  }

  function turnFields(turn: KeyedTurn, at: number): ReactNode {
    const onChange = (next: TurnForm): void => setTurns(turns.with(at, { ...next, key: turn.key }));
    const isFirst = at === 0;
    return (
      <fieldset
        key={turn.key}
        aria-label={`Turn ${at + 1}`}
        className={`flex min-w-0 flex-col gap-4 ${isFirst ? "" : "border-t pt-4"}`}
      >
        <div className="flex flex-col items-end gap-1">
          <Field label={isFirst ? "Question" : `Question ${at + 1}`} className="w-full">
            <Textarea
              required
              data-autofocus={isFirst || undefined}
              autoFocus={!isFirst && turn.prompt === ""}
              placeholder={isFirst ? undefined : "Asked once the model has answered the one above"}
              className="max-h-48 min-h-14 text-base"
              value={turn.prompt}
              onChange={({ target }) => onChange({ ...turn, prompt: target.value })}
            />
          </Field>
          <Button
            size="sm"
            variant="ghost"
            className="-mb-4"
            onClick={() =>
              isFirst
                ? change({ history: [...history, ...EMPTY_TURN] })
                : setTurns(turns.toSpliced(at, 1))
            }
          >
            {isFirst ? "Add an earlier turn" : `Remove turn ${at + 1}`}
          </Button>
        </div>
        {isFirst && afterPrompt.length > 0 && (
          <HistoryFields
            label="Calls already made for the question"
            tools={tools}
            history={afterPrompt}
            onChange={(afterPrompt) => change({ afterPrompt })}
          />
        )}
        <TurnFields
          {...{ turn, tools, onChange }}
          showErrors={submitted}
          hasMore={isFirst && typed.firstStep}
        >
          {isFirst && (
            <>
              <Field label="Paraphrase group" hint="Cases of one group count as one in a verdict.">
                <Input
                  value={typed.group ?? ""}
                  onChange={({ target }) => change({ group: target.value })}
                />
              </Field>
              <Checkbox
                label="Grade only the model's next reply, and run no tool"
                className="self-center"
                checked={typed.firstStep ?? false}
                onChange={(firstStep) => change({ firstStep })}
              />
            </>
          )}
        </TurnFields>
      </fieldset>
    );
  }

  return (
    <Dialog
      size="lg"
      title={existing ? "Edit case" : "Add a case"}
      description={
        typed.tools &&
        `It offers ${plural(tools.length, "tool")} of its own, in place of the project's.`
      }
      onClose={onClose}
      footer={
        <>
          <ErrorCallout error={submitted && read().problem} className="w-full" />
          {existing?.labelledBy === "model" && (
            <Checkbox
              label="A model labelled this; I have checked it"
              className="mr-auto text-muted"
              checked={typed.labelledBy === "user"}
              onChange={(checked) => change({ labelledBy: checked ? "user" : "model" })}
            />
          )}
          {existing && (
            <Button
              variant="danger"
              onClick={() => {
                remove([existing]);
                onClose();
              }}
            >
              Delete
            </Button>
          )}
          <Button type="submit" form={formId} variant="primary" disabled={!turns[0]?.prompt.trim()}>
            Save
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        <Form id={formId} className="flex flex-col gap-4" onSubmit={save}>
          {history.length > 0 && (
            <HistoryFields
              label="Conversation so far"
              tools={tools}
              history={history}
              onChange={(history) => change({ history })}
            />
          )}
          {turns.map(turnFields)}
          <Button size="sm" className="self-start" onClick={addTurn}>
            <Plus /> Add a later turn
          </Button>
        </Form>
        {turns.some(({ rubric }) => rubric?.trim()) && <JudgePicker />}
      </div>
    </Dialog>
  );
}
