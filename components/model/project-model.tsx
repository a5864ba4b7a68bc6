import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { useWorkbench } from "@/components/workbench/store";
import { endpointOf, modelLabel } from "@/lib/models/providers";
import { ModelForm } from "./model-form";

/** The form, bound to the open project. */
export default function ProjectModel(): ReactNode {
  const model = useWorkbench((state) => state.project.model);
  const held = useWorkbench((state) => state.project.heldModel);
  const tools = useWorkbench((state) => state.analysis.edited);
  const update = useWorkbench((state) => state.update);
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
