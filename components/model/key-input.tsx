import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/api/use-operation";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

type Props = {
  label: string;
  hint?: string;
  autoFocus?: boolean;
  /** If it rejects, its message is shown and the key stays in the field. */
  onSave: (key: string) => Promise<void>;
};

/** It renders no `<form>`, so that it can be placed inside one. */
export function KeyInput({ label, hint, autoFocus, onSave }: Props): ReactNode {
  const [key, setKey] = useState("");
  const { run, error } = useOperation();

  function save(): void {
    if (key.trim()) run(() => onSave(key).then(() => setKey("")));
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
              save();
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
