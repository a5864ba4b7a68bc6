import { type ReactNode, useState } from "react";
import { JsonField } from "@/components/code/json-field";
import { KEYS, keysOf } from "@/components/keyboard/keys";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import type { Json } from "@/lib/domain/json";
import type { HandlerReply } from "@/lib/domain/toolbox";
import { asText } from "@/lib/utils/json";

/** Where the user answers a manual tool's call. Key presses and clicks in it do not reach the row. */
export function ResultForm({ onReply }: { onReply: (reply: HandlerReply) => void }): ReactNode {
  const [value, setValue] = useState<Json>();
  const isEmpty = value === undefined;
  return (
    <Form
      aria-label="Answer this call"
      className="flex max-w-lg flex-col gap-1.5 py-0.5 text-ink"
      onClick={(event) => event.stopPropagation()}
      onKeyDown={(event) => {
        if (keysOf(event) !== KEYS.run) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
      onSubmit={() => {
        if (!isEmpty) onReply({ ok: true, value });
      }}
    >
      <JsonField label="Its result" placeholder="JSON or text" value={value} onChange={setValue} />
      <div className="flex gap-1.5">
        <Button type="submit" size="sm" variant="primary" disabled={isEmpty}>
          Send result
        </Button>
        <Button
          size="sm"
          disabled={isEmpty}
          onClick={() => onReply({ ok: false, error: { message: asText(value ?? "") } })}
        >
          Send as an error
        </Button>
      </div>
    </Form>
  );
}
