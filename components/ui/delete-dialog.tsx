import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Spinner } from "./spinner";

type Props = {
  title: string;
  /** What else is deleted with it. */
  description: string;
  action?: string;
  canBeUndone?: boolean;
  busy?: boolean;
  disabled?: boolean;
  onDelete: () => void;
  onClose: () => void;
  children?: ReactNode;
};

/** Asks for confirmation before something is deleted. Cancel has the focus, so Enter cancels. */
export function DeleteDialog({
  description,
  action = "Delete",
  canBeUndone,
  busy,
  disabled,
  onDelete,
  ...dialog
}: Props): ReactNode {
  return (
    <Dialog
      size="sm"
      description={canBeUndone ? description : `${description} This cannot be undone.`}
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
