import type { ReactNode } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { endpointOf, modelLabel } from "@/lib/models/providers";
import { ModelForm } from "./model-form";

/** The form, bound to the open project. */
export default function ProjectModel(): ReactNode {
  const model = useProject((state) => state.project.model);
  const held = useProject((state) => state.project.heldModel);
  const tools = useProject((state) => state.analysis.edited);
  const { update } = useProjectActions();
  return (
    <div className="flex flex-col gap-3">
      {held && (
        <Callout
          tone="wait"
          action={
            <Button
              size="sm"
              onClick={() =>
                update((project) => ({ ...project, model: held, heldModel: undefined }))
              }
            >
              Use it
            </Button>
          }
        >
          This project came with {modelLabel(held)} at <code>{endpointOf(held)}</code>. Nothing is
          sent there until you use it.
        </Callout>
      )}
      <ModelForm
        value={model}
        tools={tools}
        onChange={(next) => update((project) => ({ ...project, model: next }))}
      />
    </div>
  );
}
