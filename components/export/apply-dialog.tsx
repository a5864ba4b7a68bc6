import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";
import { ApplyPane } from "./apply-pane";

/** Left out, `variantId` is that of the active variant. */
type Props = { variantId?: string; onClose: () => void };

export default function ApplyDialog({ variantId, onClose }: Props): ReactNode {
  return (
    <Dialog title="Apply to source" size="lg" onClose={onClose}>
      <div className="flex max-h-[calc(84dvh-5rem)] min-h-48 flex-col">
        <ApplyPane variantId={variantId} />
      </div>
    </Dialog>
  );
}
