"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button, RemoveButton } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Input, Select } from "@/components/ui/input";
import { TextareaField, TextField } from "@/components/ui/text-field";
import { type FormParameter, PARAMETER_TYPES, withFormTool } from "./with-form-tool";

type Row = FormParameter & { key: number };
type RowProps = { row: Row; onChange: (fields: Partial<Row>) => void; onRemove: () => void };

function ParameterRow({ row, onChange, onRemove }: RowProps): ReactNode {
  return (
    <li className="flex flex-col gap-1.5 p-2">
      <div className="flex flex-wrap items-center gap-2">
        <Input
          required
          autoFocus
          pattern=".*\S.*"
          aria-label="Parameter name"
          placeholder="order_id"
          className="grow basis-32 font-mono text-xs"
          value={row.name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
        <Select
          aria-label="Type"
          value={row.type}
          onChange={({ target }) => onChange({ type: target.value as Row["type"] })}
          options={Object.keys(PARAMETER_TYPES).map((type) => [type, type])}
        />
        <Checkbox
          label="Required"
          checked={row.required}
          onChange={(required) => onChange({ required })}
        />
        <RemoveButton label="Remove parameter" size="sm" onClick={onRemove} />
      </div>
      {row.type === "choice" && (
        <Input
          required
          pattern=".*[^\s,].*"
          aria-label="Choices"
          placeholder="Choices, separated by commas"
          value={row.choices}
          onChange={({ target }) => onChange({ choices: target.value })}
        />
      )}
      <Input
        aria-label="Parameter description"
        placeholder="What it means, with an example"
        value={row.description}
        onChange={({ target }) => onChange({ description: target.value })}
      />
    </li>
  );
}

export default function AddToolDialog({ onClose }: { onClose: () => void }): ReactNode {
  const formId = useId();
  const { update, selectTool } = useProjectActions();
  const tools = useProject(({ analysis }) => analysis.tools);
  const variants = useProject(({ project }) => project.variants);
  const [nameText, setNameText] = useState("");
  const [description, setDescription] = useState("");
  const [rows, setRows] = useState<Row[]>([]);

  const name = nameText.trim();
  const parameters = rows.map((row) => ({ ...row, name: row.name.trim() }));
  const isTaken =
    tools.some((tool) => tool.id === name || tool.name === name) ||
    variants.some(({ edits }) => edits.some((edit) => "name" in edit && edit.name === name));
  const twice = parameters.find(
    (each, index) => each.name && parameters.findIndex(({ name }) => name === each.name) < index,
  );

  function addRow(): void {
    const key = (rows.at(-1)?.key ?? 0) + 1;
    setRows([
      ...rows,
      { key, name: "", type: "text", description: "", required: true, choices: "" },
    ]);
  }

  return (
    <Dialog
      title="New tool"
      description="It needs no code: calls to it are answered by a mock."
      onClose={onClose}
      footer={
        <Button
          type="submit"
          form={formId}
          variant="primary"
          disabled={!name || isTaken || twice !== undefined}
        >
          Add tool
        </Button>
      }
    >
      <Form
        id={formId}
        className="flex flex-col gap-3"
        onSubmit={() => {
          update((project) => withFormTool(project, { name, description, parameters }), {
            label: `adding ${name}`,
          });
          selectTool(name, "describe");
          onClose();
        }}
      >
        <TextField
          label="Name"
          error={isTaken && "Another tool has this name."}
          code
          data-autofocus
          placeholder="get_order_status"
          value={nameText}
          onChange={setNameText}
        />
        <TextareaField
          label="Description"
          placeholder="What it does, when to use it, and what comes back"
          className="min-h-16"
          value={description}
          onChange={setDescription}
        />
        <ul aria-label="Parameters" className="divide-y rounded-md border empty:hidden">
          {rows.map((row) => (
            <ParameterRow
              key={row.key}
              row={row}
              onChange={(fields) =>
                setRows(rows.map((each) => (each === row ? { ...row, ...fields } : each)))
              }
              onRemove={() => setRows(rows.filter((each) => each !== row))}
            />
          ))}
        </ul>
        {twice && <Callout tone="failure">Two parameters are named {twice.name}.</Callout>}
        <Button className="self-start" onClick={addRow}>
          <Plus /> Add parameter
        </Button>
      </Form>
    </Dialog>
  );
}
