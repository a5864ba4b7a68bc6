import { CircleCheck, FileDiff, GitBranch } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { LazyApplyDialog } from "@/components/export/lazy-apply-dialog";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import type { Edit, Variant } from "@/lib/domain/edit";
import type { OptimizationView } from "@/lib/domain/optimization";
import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { riskOf } from "@/lib/schema/edit-text";
import { descriptionAt, withEdit } from "@/lib/schema/edits";
import { freeName } from "@/lib/utils/free-name";
import { canonicalJson } from "@/lib/utils/json";

function variantWith({ variants }: Project, edits: Edit[]): Variant | undefined {
  return variants.find((variant) => canonicalJson(variant.edits) === canonicalJson(edits));
}

/** Makes these edits the active variant. No variant that is there changes. */
function withAccepted(project: Project, edits: Edit[]): Project {
  const known = variantWith(project, edits);
  if (known) return { ...project, activeVariantId: known.id };
  const taken = new Set(project.variants.flatMap(({ id, name }) => [id, name]));
  const name = freeName(taken, (attempt) => (attempt > 1 ? `Optimized ${attempt}` : "Optimized"));
  return {
    ...project,
    variants: [...project.variants, { id: name, name, edits }],
    activeVariantId: name,
  };
}

function Done({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex items-center gap-1.5 text-muted">
      <CircleCheck className="text-success" /> {children}
    </p>
  );
}

/** Gives nothing for an edit whose presence would not show that the others are there too. */
function isWritten(edit: Edit, tools: ToolSpec[]): boolean | undefined {
  if (edit.kind === "rename") return tools.some(({ name }) => name === edit.name);
  if (edit.kind === "constrain-parameter") return !riskOf(edit, tools);
  if (edit.kind !== "describe" && edit.kind !== "describe-parameter") return undefined;
  return tools.some((tool) => descriptionAt(tool, "path" in edit ? edit.path : []) === edit.text);
}

export function AcceptButtons({
  view,
  edits: ticked,
}: {
  view: OptimizationView;
  edits: Edit[];
}): ReactNode {
  const project = useProject((state) => state.project);
  const written = useProject(({ analysis }) => analysis.tools);
  const { update } = useProjectActions();
  const [applying, setApplying] = useState(false);
  const own = ticked.reduce(withEdit, []);
  const edits = own.reduce(withEdit, view.variant.edits);
  const kept = own.length > 0 && variantWith(project, edits);
  const signs = own.flatMap((edit) => isWritten(edit, written) ?? []);
  const isInSource = signs.length > 0 && signs.every(Boolean);
  const accept = (): void =>
    update((now) => withAccepted(now, edits), { label: "accepting the optimizer's changes" });

  return (
    <div className="flex flex-wrap items-center gap-2 sm:ml-auto">
      {isInSource ? (
        <Done>In your source</Done>
      ) : (
        <>
          {kept ? (
            <Done>Kept as “{kept.name}”</Done>
          ) : (
            <Button disabled={own.length === 0} onClick={accept}>
              <GitBranch /> Keep as a variant
            </Button>
          )}
          <Button
            disabled={own.length === 0}
            variant={view.comparison?.verdict === "better" ? "primary" : "secondary"}
            onClick={() => {
              accept();
              setApplying(true);
            }}
          >
            <FileDiff /> Apply to source…
          </Button>
        </>
      )}
      <Suspense>{applying && <LazyApplyDialog onClose={() => setApplying(false)} />}</Suspense>
    </div>
  );
}
