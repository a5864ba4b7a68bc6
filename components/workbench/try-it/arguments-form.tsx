"use client";

import { type ReactNode, useState } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input, Select, Textarea } from "@/components/ui/input";
import type { Json, JsonObject } from "@/lib/domain/json";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { asText } from "@/lib/utils/json";
import { choicesOf, takesText, valueOfField, withArgument } from "./form-values";

type FieldProps = {
  parameter: Parameter;
  initial?: Json;
  onChange: (value: Json | undefined) => void;
};

function ArgumentField({ parameter, initial, onChange }: FieldProps): ReactNode {
  const { path, type, required, description, schema } = parameter;
  const choices = choicesOf(parameter);
  // In a text field, the word null is a text.
  const offersNull = /(^|\| )null\b/.test(type) && !choices?.includes(null);
  const isNull = offersNull && initial === null;
  const [text, setText] = useState(initial === undefined || isNull ? "" : asText(initial));
  const byDefault = schema.default === undefined ? undefined : `Default: ${asText(schema.default)}`;
  const control = {
    value: text,
    spellCheck: false,
    disabled: isNull && text === "",
    className: "font-mono text-xs",
    onChange({ target }: { target: { value: string } }): void {
      setText(target.value);
      onChange(valueOfField(parameter, target.value));
    },
  };
  const field = (
    <Field
      hint={description && <span className="line-clamp-2">{description}</span>}
      label={
        <span className="flex gap-2 font-normal text-faint">
          <code className="font-medium font-mono text-ink">{path[0]}</code>{" "}
          <span className="grow truncate font-mono">{type}</span> {required && "required"}
        </span>
      }
    >
      {choices ? (
        <Select {...control} options={choices.map(asText).map((choice) => [choice, choice])}>
          <option value="">{byDefault ?? "Not given"}</option>
        </Select>
      ) : takesText(parameter) || !/object|array|\[\]/.test(type) ? (
        <Input placeholder={byDefault} {...control} />
      ) : (
        <Textarea
          placeholder={byDefault ?? (type === "object" ? "{ … } as JSON" : "[ … ] as JSON")}
          {...control}
        />
      )}
    </Field>
  );
  if (!offersNull) return field;
  return (
    <div className="flex flex-col items-start gap-1 *:first:self-stretch">
      {field}
      <Checkbox
        label={`Send null as ${path[0]}`}
        className="text-muted text-xs"
        checked={isNull}
        onChange={(on) => {
          setText("");
          onChange(on ? null : undefined);
        }}
      />
    </div>
  );
}

type Props = { schema: JsonObject; values: JsonObject; onChange: (values: JsonObject) => void };

export function ArgumentsForm({ schema, values, onChange }: Props): ReactNode {
  const parameters = parametersOf(schema).filter(({ path }) => path.length === 1);
  if (parameters.length === 0) return <p className="text-faint">It takes no arguments.</p>;
  return parameters.map((parameter) => {
    const [name = ""] = parameter.path;
    return (
      <ArgumentField
        key={name}
        parameter={parameter}
        initial={Object.hasOwn(values, name) ? values[name] : undefined}
        onChange={(value) => onChange(withArgument(values, name, value))}
      />
    );
  });
}
