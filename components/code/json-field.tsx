"use client";

import { type ReactNode, useState } from "react";
import { TextareaField } from "@/components/ui/text-field";
import type { Json } from "@/lib/domain/json";
import { fromText, isObject, stringifyJson } from "@/lib/utils/json";

type Props = {
  label: string;
  placeholder?: string;
  /** Anything else is an error, and changes nothing. */
  objectOnly?: boolean;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
};

function textOf(value: Json | undefined): string {
  if (typeof value === "string" && value !== "" && fromText(value) === value) return value;
  const line = stringifyJson(value) ?? "";
  return line.length > 60 ? stringifyJson(value, 2) : line;
}

/** A value typed as JSON, or else as plain text. Empty, it is no value. */
export function JsonField({ label, placeholder, objectOnly, value, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState<{ text: string; stands: Json | undefined }>();
  const text = typed && typed.stands === value ? typed.text : textOf(value);
  const read = (given: string): Json | undefined => (given.trim() ? fromText(given) : undefined);
  const isRefused = (given: string): boolean => !!objectOnly && !isObject(read(given) ?? {});
  const isBroken = /^\s*[{[]/.test(text) && typeof read(text) === "string";
  return (
    <TextareaField
      label={label}
      hint={isBroken && !objectOnly && "This is not valid JSON, so it counts as plain text."}
      error={isRefused(text) && "This must be a JSON object."}
      code
      placeholder={placeholder}
      className="max-h-56"
      value={text}
      onChange={(given) => {
        const next = isRefused(given) ? value : read(given || (objectOnly ? "{}" : ""));
        setTyped({ text: given, stands: next });
        onChange(next);
      }}
    />
  );
}
