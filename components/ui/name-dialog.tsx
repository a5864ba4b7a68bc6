"use client";

import { type ReactNode, useId, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Form } from "./form";
import { TextField } from "./text-field";

type Props = {
  title: string;
  action: string;
  initial: string;
  hint?: string;
  /** Names that belong to something else. */
  taken?: string[];
  onSubmit: (name: string) => void;
  onClose: () => void;
};

export function NameDialog({
  title,
  action,
  initial,
  hint,
  taken = [],
  onSubmit,
  onClose,
}: Props): ReactNode {
  const formId = useId();
  const [text, setText] = useState(initial);
  const name = text.trim();
  const isTaken = taken.includes(name);
  return (
    <Dialog
      size="sm"
      title={title}
      onClose={onClose}
      footer={
        <Button type="submit" form={formId} variant="primary" disabled={!name || isTaken}>
          {action}
        </Button>
      }
    >
      <Form
        id={formId}
        onSubmit={() => {
          onSubmit(name);
          onClose();
        }}
      >
        <TextField
          label="Name"
          hint={hint}
          error={isTaken && "That name is taken."}
          data-autofocus
          spellCheck={false}
          value={text}
          onFocus={({ target }) => target.select()}
          onChange={setText}
        />
      </Form>
    </Dialog>
  );
}
