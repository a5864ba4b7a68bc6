import { type ReactNode, useId, useState } from "react";
import { readObject } from "@/components/code/read-object";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input, Textarea } from "@/components/ui/input";
import type { Case } from "@/lib/domain/case";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { callForm, readCall, tidied } from "./case-form";
import { ExpectedCalls } from "./expected-calls";
import { EMPTY_TURN, HistoryFields } from "./history-fields";
import { ToolChips } from "./tool-chips";
import { useCaseChanges } from "./use-case-changes";

type Props = { existing?: Case; onClose: () => void };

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
  const [calls, setCalls] = useState(() => typed.expect.map(callForm));
  const [resultsJson, setResultsJson] = useState(() =>
    typed.results ? stringifyJson(typed.results, 2) : "",
  );
  const results = readObject(resultsJson.trim() || "{}");
  const [submitted, setSubmitted] = useState(false);
  const change = (fields: Partial<Case>): void => setTyped({ ...typed, ...fields });
  const { history = [], afterPrompt = [], forbidden, allowed, answer } = typed;
  const tools = typed.tools?.map((tool) => ({ ...tool, id: tool.name })) ?? projectTools;
  const others = tools.filter(({ id }) => !calls.some(({ tool }) => tool === id));

  function save(): void {
    setSubmitted(true);
    const expect = calls.map(readCall).flatMap((read) => (read.ok ? [read.value] : []));
    if (expect.length < calls.length || !results.ok) return;
    const saved = tidied({ ...typed, expect, results: results.value });
    if (existing) replace(saved);
    else add([saved]);
    onClose();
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
          <Button type="submit" form={formId} variant="primary" disabled={!typed.prompt.trim()}>
            Save
          </Button>
        </>
      }
    >
      <Form id={formId} className="flex flex-col gap-4" onSubmit={save}>
        {history.length > 0 && (
          <HistoryFields
            label="Conversation so far"
            history={history}
            onChange={(history) => change({ history })}
          />
        )}
        <div className="flex flex-col items-end gap-1">
          <Field label="Question" className="w-full">
            <Textarea
              data-autofocus
              className="max-h-48 min-h-14 text-base"
              value={typed.prompt}
              onChange={({ target }) => change({ prompt: target.value })}
            />
          </Field>
          <Button
            size="sm"
            variant="ghost"
            className="-mb-4"
            onClick={() => change({ history: [...history, ...EMPTY_TURN] })}
          >
            Add an earlier turn
          </Button>
        </div>
        {afterPrompt.length > 0 && (
          <HistoryFields
            label="Calls already made for the question"
            history={afterPrompt}
            onChange={(afterPrompt) => change({ afterPrompt })}
          />
        )}
        <ExpectedCalls calls={calls} tools={tools} showErrors={submitted} onChange={setCalls} />
        {calls.length > 1 && (
          <Checkbox
            label="In this order"
            checked={typed.ordered ?? false}
            onChange={(ordered) => change({ ordered })}
          />
        )}
        <Disclosure
          summary="More conditions"
          defaultOpen={
            [forbidden, allowed, answer].some((list) => list?.length) ||
            !!typed.results ||
            typed.firstStep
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
            <Field label="Paraphrase group" hint="Cases of one group count as one in a verdict.">
              <Input
                value={typed.group ?? ""}
                onChange={({ target }) => change({ group: target.value })}
              />
            </Field>
            <Field
              label="Tool results"
              className="col-span-full"
              hint="In this case these tools do not run. Each answers with its value, whatever its arguments."
              error={submitted && !results.ok ? results.error : undefined}
            >
              <Textarea
                spellCheck={false}
                placeholder={`{"${tools[0]?.id ?? "tool"}": …}`}
                className="max-h-40 py-1! font-mono text-xs"
                value={resultsJson}
                onChange={({ target }) => setResultsJson(target.value)}
              />
            </Field>
            <Checkbox
              label="Grade only the model's next reply, and run no tool"
              className="col-span-full"
              checked={typed.firstStep ?? false}
              onChange={(firstStep) => change({ firstStep })}
            />
          </div>
        </Disclosure>
      </Form>
    </Dialog>
  );
}
