import type { ReactNode } from "react";
import { Spinner } from "@/components/ui/spinner";
import type { Connection } from "./use-event-stream";

export function ConnectionNotice({ connection }: { connection: Connection }): ReactNode {
  // The header says when the session has ended.
  if (connection === "fine" || connection === "signed-out") return null;
  return (
    <p
      role="status"
      className="flex shrink-0 items-center gap-2 border-b bg-wait-soft px-3 py-1.5 text-wait text-xs"
    >
      {connection === "gone" ? (
        "This run no longer exists."
      ) : (
        <>
          <Spinner label="Reconnecting" />
          The connection was lost. The timeline catches up as soon as it is back.
        </>
      )}
    </p>
  );
}
