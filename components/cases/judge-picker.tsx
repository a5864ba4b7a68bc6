import type { ReactNode } from "react";
import { ModelButton } from "@/components/model/model-button";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { canJudge } from "@/lib/domain/judge";
import type { ModelSettings } from "@/lib/domain/model";
import { endpointOf, modelLabel } from "@/lib/models/providers";

/** Names the model that judges all the project's rubrics. None is chosen for the user, since it spends. */
export function JudgePicker(): ReactNode {
  const { judge, heldJudge, model } = useProject(({ project }) => project);
  const update = useProject((state) => state.update);
  const choose = (next: ModelSettings): void =>
    update((project) => ({ ...project, judge: next, heldJudge: undefined }));
  const isChosen = canJudge(judge);
  const offered = isChosen ? undefined : (heldJudge ?? (canJudge(model) ? model : undefined));
  const provider = model.provider === "builtin" ? "openai" : model.provider;
  return (
    <Callout
      tone={isChosen ? "neutral" : "wait"}
      action={
        <>
          {offered && <Button onClick={() => choose(offered)}>Use {modelLabel(offered)}</Button>}
          <ModelButton
            label="Judge"
            value={judge ?? { provider, id: "", baseUrl: model.baseUrl }}
            onChange={choose}
          />
        </>
      }
    >
      {isChosen
        ? "This model judges the rubrics, and its verdicts are marked as model-judged."
        : "A case with a rubric cannot pass until you choose an LLM to judge it."}
      {!isChosen && heldJudge && (
        <>
          {" "}
          The project came with one at <code>{endpointOf(heldJudge)}</code>. Nothing is sent there
          until you use it.
        </>
      )}
    </Callout>
  );
}
