import { Check } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/navigation";
import type { Case } from "@/lib/domain/case";
import { expectedText } from "./case-text";
import { useCaseChanges } from "./use-case-changes";

const CaseDialog = lazy(() => import("./case-dialog"));

type Props = {
  /** The control that makes the case. It is shown until there is one. */
  children: (
    keep: (make: () => Promise<Case>, onKept?: () => void) => void,
    busy: boolean,
  ) => ReactNode;
};

/** Adds a case that the server makes from a run, and then offers to change it or to run it. */
export function CaseKeeper({ children }: Props): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const { add } = useCaseChanges();
  const { run, busy, error } = useSavedOperation();
  const [keptId, setKeptId] = useState<string>();
  const [editing, setEditing] = useState(false);
  const kept = useProject(({ project }) => keptId && project.cases.find(({ id }) => id === keptId));

  async function keep(make: () => Promise<Case>, onKept?: () => void): Promise<void> {
    const made = await run(make);
    if (!made) return;
    add([made]);
    setKeptId(made.id);
    onKept?.();
  }

  return (
    <div className="flex min-w-0 flex-wrap items-center gap-1.5 text-muted text-xs">
      {kept ? (
        <>
          <p role="status" className="wrap-anywhere mr-0.5">
            <Check className="mr-1 inline align-[-2px] text-success" />
            Kept as a case that expects{" "}
            <code>{expectedText(kept.expect.map(({ tool }) => tool))}</code>
          </p>
          <Button size="sm" variant="ghost" onClick={() => setEditing(true)}>
            Change
          </Button>
          <Link
            href={`/p/${projectId}/experiments?only=${kept.id}`}
            className={buttonClass({ size: "sm", variant: "ghost" })}
          >
            Run it
          </Link>
        </>
      ) : (
        children(keep, busy)
      )}
      {error && (
        <p role="alert" className="text-failure">
          {error}
        </p>
      )}
      <Suspense>
        {kept && editing && <CaseDialog existing={kept} onClose={() => setEditing(false)} />}
      </Suspense>
    </div>
  );
}
