import { History, Send, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { RunChoice } from "@/lib/domain/run";

const DeleteRunsDialog = dynamic(() => import("./delete-runs-dialog"));
const MocksDialog = dynamic(() => import("./mocks-dialog"));
const TracesDialog = dynamic(() => import("./traces-dialog"));

type Props = { projectId: string; choice: RunChoice; onDeleted: () => void };

/** What can be done with one run or with many. */
export function ChosenRunsActions({ onDeleted, ...chosen }: Props): ReactNode {
  const [dialog, setDialog] = useState<"mocks" | "traces" | "delete">();
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Button title="Save the results as mocks" onClick={() => setDialog("mocks")}>
        <History />
        <span className="max-lg:sr-only">Save as mocks</span>
      </Button>
      <Button title="Export to OpenTelemetry" onClick={() => setDialog("traces")}>
        <Send />
        <span className="max-md:sr-only">Export traces</span>
      </Button>
      <Button title="Delete" variant="danger" onClick={() => setDialog("delete")}>
        <Trash2 />
        <span className="max-md:sr-only">Delete</span>
      </Button>
      {dialog === "mocks" && <MocksDialog {...chosen} onClose={close} />}
      {dialog === "traces" && <TracesDialog {...chosen} onClose={close} />}
      {dialog === "delete" && (
        <DeleteRunsDialog {...chosen} onClose={close} onDeleted={onDeleted} />
      )}
    </>
  );
}
