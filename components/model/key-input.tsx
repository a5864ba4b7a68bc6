import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

type Props = {
  label: string;
  hint?: string;
  autoFocus?: boolean;
  /** Resolves with what went wrong, if anything did. */
  onSave: (key: string) => Promise<string | undefined>;
};

/** It renders no `<form>`, so that it can be placed inside one. */
export function KeyInput({ label, hint, autoFocus, onSave }: Props): ReactNode {
  const [key, setKey] = useState("");
  const [error, setError] = useState<string>();

  async function save(): Promise<void> {
    if (!key.trim()) return;
    const failure = await onSave(key);
    setError(failure);
    if (!failure) setKey("");
  }

  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-end gap-1.5">
        <Field label={label} className="grow">
          <Input
            type="password"
            autoFocus={autoFocus}
            className="font-mono text-xs"
            value={key}
            aria-invalid={error !== undefined}
            onChange={({ target }) => setKey(target.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              void save();
            }}
          />
        </Field>
        <Button
          variant={key.trim() ? "primary" : "secondary"}
          disabled={!key.trim()}
          onClick={save}
        >
          Save key
        </Button>
      </div>
      {hint && !error && <p className="wrap-anywhere text-faint text-xs">{hint}</p>}
      {error && (
        <p role="alert" className="text-failure text-xs">
          {error}
        </p>
      )}
    </div>
  );
}
