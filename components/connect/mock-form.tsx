"use client";

import { History, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { JsonField } from "@/components/code/json-field";
import { useProject } from "@/components/project/store";
import { Button, RemoveButton } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Select } from "@/components/ui/input";
import type { JsonObject } from "@/lib/domain/json";
import type { RunSummary } from "@/lib/domain/run";
import type { MockHandler, ToolSpec } from "@/lib/domain/tool";
import { canonicalJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";

const SHOWN = 10;

type Entry = MockHandler["byArguments"][number];
type Props = { tool: ToolSpec; mock: MockHandler; onChange: (mock: MockHandler) => void };

function FromRun({
  tool,
  onRecorded,
}: {
  tool: ToolSpec;
  onRecorded: (entries: Entry[]) => void;
}): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const [runs, setRuns] = useState<RunSummary[]>();
  const [note, setNote] = useState<string>();
  const { run, error } = useOperation();

  async function list(): Promise<void> {
    const found = (await api.runs.list({ projectId })).runs.filter(({ calls }) => calls > 0);
    setRuns(found.length > 0 ? found : undefined);
    setNote(found.length > 0 ? undefined : "No recent run called a tool.");
  }

  async function record(runId: string): Promise<void> {
    const recorded = await api.connections.recordedResults({ runId, toolId: tool.id });
    if (recorded.length === 0) return setNote(`That run has no result of ${tool.name}.`);
    setNote(`Took ${plural(recorded.length, "result")}.`);
    onRecorded(recorded);
    setRuns(undefined);
  }

  return (
    <>
      {runs ? (
        <Select
          aria-label="Run to take results from"
          autoFocus
          className="w-56"
          value=""
          onChange={({ target: { value } }) => run(() => record(value))}
        >
          <option value="">Choose a run…</option>
          {runs.map(({ id, prompt, startedAt }) => (
            <option key={id} value={id}>
              {new Date(startedAt).toLocaleTimeString()} · {prompt.slice(0, 60)}
            </option>
          ))}
        </Select>
      ) : (
        <Button onClick={() => run(list)}>
          <History /> From an earlier run
        </Button>
      )}
      {(error ?? note) && (
        <p role="status" className="w-full text-faint text-xs">
          {error ?? note}
        </p>
      )}
    </>
  );
}

export function MockForm({ tool, mock, onChange }: Props): ReactNode {
  const [shown, setShown] = useState(SHOWN);
  const entries = mock.byArguments;
  const setEntries = (byArguments: Entry[]): void => onChange({ ...mock, byArguments });
  const change = (index: number, fields: Partial<Entry>): void =>
    setEntries(entries.map((entry, at) => (at === index ? { ...entry, ...fields } : entry)));

  function addRecorded(recorded: Entry[]): void {
    const replaced = new Set(recorded.map((entry) => canonicalJson(entry.arguments)));
    setEntries([
      ...recorded,
      ...entries.filter((entry) => !replaced.has(canonicalJson(entry.arguments))),
    ]);
  }

  return (
    <div className="flex flex-col gap-3">
      {entries.slice(0, shown).map((entry, index) => (
        <fieldset
          key={index}
          aria-label={`Answer ${index + 1}`}
          className="grid min-w-0 @lg:grid-cols-2 gap-2 rounded-lg border p-2.5"
        >
          <JsonField
            label="When the arguments include"
            objectOnly
            value={entry.arguments}
            onChange={(given = {}) => change(index, { arguments: given as JsonObject })}
          />
          <JsonField
            label="Answer with"
            placeholder="JSON or text"
            value={entry.result === "" ? undefined : entry.result}
            onChange={(result = "") => change(index, { result })}
          />
          <div className="col-span-full flex items-center justify-between text-xs">
            <Checkbox
              label="As an error"
              checked={entry.isError ?? false}
              onChange={(isError) => change(index, { isError })}
            />
            <RemoveButton
              size="sm"
              label="Remove this answer"
              onClick={() => setEntries(entries.toSpliced(index, 1))}
            />
          </div>
        </fieldset>
      ))}
      {entries.length > shown && (
        <Button size="sm" className="self-start" onClick={() => setShown(shown + 5 * SHOWN)}>
          Show more ({entries.length - shown} left)
        </Button>
      )}
      <JsonField
        label={entries.length > 0 ? "Result of any other call" : "Result"}
        placeholder="JSON or text. Left empty, one is generated."
        value={mock.result}
        onChange={(result) => onChange({ ...mock, result })}
      />
      <div className="flex flex-wrap gap-1.5">
        <Button
          onClick={() => {
            setEntries([...entries, { arguments: {}, result: "" }]);
            setShown(entries.length + 1);
          }}
        >
          <Plus /> Answer by argument
        </Button>
        <FromRun tool={tool} onRecorded={addRecorded} />
      </div>
    </div>
  );
}
