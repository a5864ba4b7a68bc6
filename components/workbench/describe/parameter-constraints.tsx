import { type ReactNode, useState } from "react";
import { withActiveEdits } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { InlineCode } from "@/components/ui/inline-code";
import { SettledInput } from "@/components/ui/settled-input";
import type { Json } from "@/lib/domain/json";
import type { ConstrainEdit, Constraints } from "@/lib/schema/constrain-parameter";
import {
  constraintProblem,
  constraintsOf,
  editBetween,
  parameterAt,
  valueTypesOf,
} from "@/lib/schema/constraints";
import { constraintsText, riskOf } from "@/lib/schema/edit-text";
import { asText, parseJson, stringifyJson } from "@/lib/utils/json";
import { Was } from "./was";

type Props = { toolId: string; path: string[]; edit?: ConstrainEdit; isOpen: boolean };

const FORMATS = ["date", "date-time", "time", "duration", "email", "uri", "uuid"];

/** Values go between commas, or in a JSON list if one of them holds a comma. */
function choicesText(values: Json[] = []): string {
  const texts = values.map(asText);
  return texts.some((text) => /,|^\s|\s$|^$/.test(text)) ? stringifyJson(values) : texts.join(", ");
}

/** A parameter's required, default, enum, pattern and format, and what their edit puts at risk. */
export default function ParameterConstraints({ toolId, path, edit, isOpen }: Props): ReactNode {
  const original = useProject(({ analysis }) => analysis.tools.find(({ id }) => id === toolId));
  const edited = useProject(({ analysis }) => analysis.edited.find(({ id }) => id === toolId));
  const { update } = useProjectActions();
  const [problem, setProblem] = useState<string>();
  const [before, after] = [original, edited].map(
    (tool) => tool && parameterAt(tool.inputSchema, path),
  );
  if (!original || !edited || !before || !after) return null;

  const name = path.join(".");
  const was = constraintsOf(before, original.inputSchema);
  const now = constraintsOf(after, edited.inputSchema);
  const types = valueTypesOf(before, original.inputSchema);
  const isText = types.length === 0 || types.includes("string");
  const isList = before.type.includes("[]");
  const read = (text: string): Json => (isText ? text : (parseJson(text) ?? text));
  function readList(text: string): Json[] {
    const list = parseJson(text);
    return Array.isArray(list)
      ? list
      : text
          .split(",")
          .map((one) => one.trim())
          .filter(Boolean)
          .map(read);
  }

  function change(changes: Constraints): void {
    const next = editBetween(toolId, path, was, { ...now, ...changes });
    const found = original && next && constraintProblem(original, next);
    setProblem(found);
    if (found) return;
    const others = (project: Parameters<typeof withActiveEdits>[0]): typeof project =>
      withActiveEdits(project, (edits) => [
        ...edits.filter((one) => one !== edit),
        ...(next ? [next] : []),
      ]);
    update(others, { label: `the change to ${name}` });
  }

  function changeDefault(text: string): void {
    if (text === "") change({ default: undefined });
    else change({ default: isList ? readList(text) : read(text), required: false });
  }

  const risk = edit && riskOf(edit, [original]);
  const formatsId = `formats-${toolId}-${name}`;
  return (
    <div className="flex flex-col gap-1.5 px-1.5 pb-1">
      {isOpen && (
        <fieldset
          aria-label={`Rules of ${name}`}
          className="mt-1 grid min-w-0 grid-cols-2 gap-2 rounded-md border p-2"
        >
          <Checkbox
            label="Required"
            className="col-span-2"
            checked={now.required ?? false}
            onChange={(required) =>
              change(required ? { required, default: undefined } : { required })
            }
          />
          <Field label="Default">
            <SettledInput
              value={now.default === undefined ? "" : asText(now.default)}
              onChange={changeDefault}
            />
          </Field>
          <Field label="Allowed values">
            <SettledInput
              placeholder="Any"
              value={choicesText(now.enum)}
              onChange={(text) =>
                change({ enum: readList(text).length > 0 ? readList(text) : undefined })
              }
            />
          </Field>
          {isText && !now.enum && (
            <>
              <Field label="Pattern">
                <SettledInput
                  value={now.pattern ?? ""}
                  onChange={(text) => change({ pattern: text || undefined })}
                />
              </Field>
              <Field label="Format">
                <SettledInput
                  list={formatsId}
                  value={now.format ?? ""}
                  onChange={(text) => change({ format: text || undefined })}
                />
              </Field>
              <datalist id={formatsId}>
                {FORMATS.map((format) => (
                  <option key={format} value={format} />
                ))}
              </datalist>
            </>
          )}
          {problem && (
            <p role="alert" className="col-span-2 text-failure text-xs">
              <InlineCode text={problem} />
            </p>
          )}
        </fieldset>
      )}
      {risk && (
        <p className="text-wait text-xs">
          <InlineCode text={risk} />
        </p>
      )}
      {edit && (
        <Was
          edit={edit}
          text={constraintsText(was).replaceAll("`", "")}
          subject={`the rules of ${name}`}
        />
      )}
    </div>
  );
}
