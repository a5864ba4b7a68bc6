import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { type CaseTool, readResults, type TurnForm } from "./case-form";
import { ExpectedCalls } from "./expected-calls";
import { ToolChips } from "./tool-chips";

type Props = {
  turn: TurnForm;
  tools: CaseTool[];
  showErrors: boolean;
  onChange: (turn: TurnForm) => void;
  /** More conditions, which are about the whole case. */
  children?: ReactNode;
  /** Whether one of those is set. */
  hasMore?: boolean;
};

/** What should happen in one turn of a case. */
export function TurnFields(props: Props): ReactNode {
  const { turn, tools, showErrors, onChange, children, hasMore } = props;
  const { calls, forbidden, allowed, answer, rubric = "", resultsJson } = turn;
  const change = (fields: Partial<TurnForm>): void => onChange({ ...turn, ...fields });
  const others = tools.filter(({ id }) => !calls.some(({ tool }) => tool === id));
  const results = showErrors ? readResults(turn) : undefined;
  return (
    <>
      <ExpectedCalls
        calls={calls}
        tools={tools}
        showErrors={showErrors}
        onChange={(calls) => change({ calls })}
      />
      {calls.length > 1 && (
        <Checkbox
          label="In this order"
          checked={turn.ordered ?? false}
          onChange={(ordered) => change({ ordered })}
        />
      )}
      <Disclosure
        summary="More conditions"
        defaultOpen={
          hasMore || [forbidden, allowed, answer, rubric, resultsJson].some((each) => each?.length)
        }
      >
        <div className="grid gap-4 pt-1 sm:grid-cols-2">
          <ToolChips
            label="Must not call"
            tools={others}
            ids={forbidden}
            onChange={(forbidden) => change({ forbidden })}
          />
          <ToolChips
            label="May call on the way"
            tools={others}
            ids={allowed}
            onChange={(allowed) => change({ allowed })}
          />
          <Field
            label="The answer must contain"
            hint="One piece of text a line, in any letter case."
          >
            <Textarea
              className="max-h-32 py-0.75!"
              value={answer?.join("\n") ?? ""}
              onChange={({ target }) => change({ answer: target.value.split("\n") })}
            />
          </Field>
          <Field label="Rubric for the answer" hint="A model judges it, at one more call a run.">
            <Textarea
              placeholder="Says when the refund arrives"
              className="max-h-32 py-0.75!"
              value={rubric}
              onChange={({ target }) => change({ rubric: target.value })}
            />
          </Field>
          <Field
            label="Tool results"
            className="col-span-full"
            hint="From this turn on, these tools do not run. Each answers with its value, whatever its arguments."
            error={results?.ok === false && results.error}
          >
            <Textarea
              code
              placeholder={`{"${calls[0]?.tool ?? tools[0]?.id ?? "tool"}": …}`}
              className="max-h-40 py-1!"
              value={resultsJson}
              onChange={({ target }) => change({ resultsJson: target.value })}
            />
          </Field>
          {children}
        </div>
      </Disclosure>
    </>
  );
}
