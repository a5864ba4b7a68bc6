import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Spinner } from "./spinner";

type Props = {
  title: string;
  /** What goes with it. */
  description: string;
  action?: string;
  busy?: boolean;
  disabled?: boolean;
  onDelete: () => void;
  onClose: () => void;
  children?: ReactNode;
};

/** Asks before what cannot be undone. Enter alone cancels. */
export function DeleteDialog({
  description,
  action = "Delete",
  busy,
  disabled,
  onDelete,
  ...dialog
}: Props): ReactNode {
  return (
    <Dialog
      size="sm"
      description={`${description} This cannot be undone.`}
      footer={
        <>
          <Button data-autofocus onClick={dialog.onClose}>
            Cancel
          </Button>
          <Button variant="danger" disabled={busy || disabled} onClick={onDelete}>
            {busy && <Spinner label="Working" />}
            {action}
          </Button>
        </>
      }
      {...dialog}
    />
  );
}
