import { type MouseEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";

/** Without `onAnswer`, it only says that the call waits. */
export function Approval({
  onAnswer,
}: {
  onAnswer?: (allowed: boolean) => Promise<void>;
}): ReactNode {
  const [isSending, setSending] = useState(false);

  async function answer(event: MouseEvent, allowed: boolean): Promise<void> {
    event.stopPropagation();
    // A double click's second half could land on the button of the next call.
    if (event.detail > 1) return;
    // These buttons are about to go, and the focus would go with them.
    event.currentTarget.closest<HTMLElement>("[role=tree]")?.focus({ preventScroll: true });
    setSending(true);
    await onAnswer?.(allowed);
    setSending(false);
  }

  return (
    <div className="flex flex-wrap items-center gap-1.5 py-0.5">
      <span className="mr-1 font-medium text-wait">This call waits for approval.</span>
      {onAnswer &&
        [true, false].map((allowed) => (
          <Button
            key={String(allowed)}
            size="sm"
            variant={allowed ? "primary" : "danger"}
            disabled={isSending}
            onClick={(event) => answer(event, allowed)}
          >
            {allowed ? "Approve" : "Deny"}
          </Button>
        ))}
    </div>
  );
}
