import type { ReactNode } from "react";
import { ErrorCallout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";

type Props = {
  summary: ReactNode;
  /** Buttons, below the content. */
  actions?: ReactNode;
  error?: string;
  /** Left out while it loads. */
  children?: ReactNode;
};

/** The frame of one kind of export. */
export function Pane({ summary, actions, error, children }: Props): ReactNode {
  return (
    <div className="flex min-h-0 min-w-0 grow flex-col gap-2.5">
      <p className="text-muted">{summary}</p>
      <div className="flex min-h-0 grow flex-col gap-2">
        {error ? (
          <ErrorCallout error={error} />
        ) : (
          (children ?? <Spinner label="Preparing" className="m-auto text-faint" />)
        )}
      </div>
      <div className="flex min-h-7 shrink-0 flex-wrap items-center justify-end gap-2">
        {actions}
      </div>
    </div>
  );
}
