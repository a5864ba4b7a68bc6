import { Square, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import type { OperationState } from "@/components/api/use-operation";
import { Button, IconButton } from "@/components/ui/button";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import type { ExperimentSummary } from "@/lib/domain/experiment";

type Props = {
  noun: "experiment" | "optimization";
  job: Pick<ExperimentSummary, "id" | "projectId" | "status">;
  /** Tells the user what else will be deleted. */
  consequences: string;
  action: OperationState;
  operations: Record<"stop" | "remove", (input: { id: string }) => Promise<void>>;
  onStopped: () => void;
  children?: ReactNode;
};

/** Stop and Delete, with the job's own buttons between them. */
export function JobControls({
  noun,
  job: { id, projectId, status },
  consequences,
  action: { run, busy },
  operations,
  onStopped,
  children,
}: Props): ReactNode {
  const router = useRouter();
  const [deleting, setDeleting] = useState(false);

  function removeAndLeave(): void {
    setDeleting(false);
    run(async () => {
      await operations.remove({ id });
      router.replace(`/p/${projectId}/experiments`);
    });
  }

  return (
    <div className="flex gap-2">
      {status === "running" && (
        <Button disabled={busy} onClick={() => run(() => operations.stop({ id })).then(onStopped)}>
          <Square /> Stop
        </Button>
      )}
      {children}
      <IconButton
        label={`Delete this ${noun}`}
        disabled={status === "running" || busy}
        onClick={() => setDeleting(true)}
      >
        <Trash2 />
      </IconButton>
      {deleting && (
        <DeleteDialog
          title={`Delete this ${noun}?`}
          description={consequences}
          onDelete={removeAndLeave}
          onClose={() => setDeleting(false)}
        />
      )}
    </div>
  );
}
