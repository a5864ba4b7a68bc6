import { Ellipsis, History, Send, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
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
      <Menu
        label="More actions"
        align="end"
        trigger={
          <IconButton label="More actions" variant="secondary">
            <Ellipsis />
          </IconButton>
        }
      >
        <MenuItem icon={<History />} onSelect={() => setDialog("mocks")}>
          Save as mocks…
        </MenuItem>
        <MenuItem icon={<Send />} onSelect={() => setDialog("traces")}>
          Export traces…
        </MenuItem>
      </Menu>
      <IconButton label="Delete" variant="danger" onClick={() => setDialog("delete")}>
        <Trash2 />
      </IconButton>
      {dialog === "mocks" && <MocksDialog {...chosen} onClose={close} />}
      {dialog === "traces" && <TracesDialog {...chosen} onClose={close} />}
      {dialog === "delete" && (
        <DeleteRunsDialog {...chosen} onClose={close} onDeleted={onDeleted} />
      )}
    </>
  );
}
