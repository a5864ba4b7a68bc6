import { Send, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { RunChoice } from "@/lib/domain/run";

const DeleteRunsDialog = dynamic(() => import("./delete-runs-dialog"));
const TracesDialog = dynamic(() => import("./traces-dialog"));

type Props = { projectId: string; choice: RunChoice; onDeleted: () => void };

/** What can be done with one run or with many. */
export function ChosenRunsActions({ onDeleted, ...chosen }: Props): ReactNode {
  const [dialog, setDialog] = useState<"traces" | "delete">();
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Button title="Export to OpenTelemetry" onClick={() => setDialog("traces")}>
        <Send />
        <span className="max-md:sr-only">Export traces</span>
      </Button>
      <Button title="Delete" variant="danger" onClick={() => setDialog("delete")}>
        <Trash2 />
        <span className="max-md:sr-only">Delete</span>
      </Button>
      {dialog === "traces" && <TracesDialog {...chosen} onClose={close} />}
      {dialog === "delete" && (
        <DeleteRunsDialog {...chosen} onClose={close} onDeleted={onDeleted} />
      )}
    </>
  );
}
