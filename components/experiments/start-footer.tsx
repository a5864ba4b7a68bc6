import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useTransition } from "react";
import { EstimateLine } from "@/components/budget/estimate-line";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import type { Estimate } from "@/lib/domain/experiment";

type Props = {
  /** Names the estimate for screen readers. */
  label: string;
  estimate: { value?: Estimate; loading: boolean };
  /** Why there is no estimate, if there is none. */
  otherwise: string | false;
  Icon: LucideIcon;
  action: string;
  /** For a small card, whose button is not the main one of the page. */
  isMinor?: boolean;
  /** Gives the path of the job's page, below that of the experiments. */
  start: (projectId: string) => Promise<string | undefined>;
};

/** The bottom of a card: what a job will cost, and the button that saves the project and starts it. */
export function StartFooter({ estimate, Icon, isMinor, start, ...props }: Props): ReactNode {
  const router = useRouter();
  const projectId = useProject((state) => state.projectId);
  const { run, busy, error } = useSavedOperation();
  const [leaving, leave] = useTransition();
  async function startAndOpen(): Promise<void> {
    const path = await run(() => start(projectId));
    if (path) leave(() => router.push(`/p/${projectId}/experiments/${path}`));
  }
  const look = "flex min-h-16 flex-wrap items-center gap-3 rounded-b-lg border-t bg-canvas py-3";
  return (
    <div className={clsx(look, isMinor ? "content-between px-3 text-xs" : "px-4")}>
      <ErrorCallout error={error} className="w-full" />
      <div
        role="status"
        aria-label={props.label}
        className={clsx("grow basis-64", estimate.loading && "opacity-70")}
      >
        <EstimateLine estimate={estimate.value} otherwise={props.otherwise} />
      </div>
      <Button
        variant={isMinor ? "secondary" : "primary"}
        disabled={busy || leaving || estimate.loading || !estimate.value}
        onClick={startAndOpen}
      >
        {busy || leaving ? <Spinner label="Starting" /> : <Icon />} {props.action}
      </Button>
    </div>
  );
}
