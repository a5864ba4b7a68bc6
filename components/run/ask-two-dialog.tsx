import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { useNavigate } from "@/components/ui/navigation";
import { TextareaField } from "@/components/ui/text-field";
import { activeVariant } from "@/lib/domain/new-project";
import type { RunView } from "@/lib/domain/run";
import { startOf } from "@/lib/trace/fork";
import { questionOf } from "@/lib/trace/timeline/timeline";
import { compareUrl } from "./compare-url";
import { AS_WRITTEN, type RunOverrides, SideFields } from "./side-fields";

type Props = {
  /** The run on screen, whose question is offered. Another question follows up on it. */
  last?: RunView;
  onClose: () => void;
};

export default function AskTwoDialog({ last, onClose }: Props): ReactNode {
  const question = last && questionOf(last.events);
  const navigate = useNavigate();
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const { run, busy, error } = useSavedOperation();
  const [prompt, setPrompt] = useState(question ?? project.questions[0] ?? "");
  const [a, setA] = useState<RunOverrides>({ variant: AS_WRITTEN, model: project.model });
  const [b, setB] = useState<RunOverrides>({
    variant: activeVariant(project),
    model: project.model,
  });

  async function ask(): Promise<void> {
    const repeated = prompt === question ? last : undefined;
    const seed = project.seed ?? repeated?.options.seed ?? Math.floor(Math.random() * 2 ** 31);
    const from = repeated ? startOf(repeated) : { prompt, parent: last && { runId: last.id } };
    const shared = { projectId, ...from, seed, repeats: repeated?.id };
    const started = await run(() =>
      api.runs.startTwo([
        { ...shared, ...a },
        { ...shared, ...b },
      ]),
    );
    if (started) navigate(compareUrl(projectId, ...started));
  }

  return (
    <Dialog
      size="lg"
      title="Ask two at once"
      description="One question, two variants or models, side by side. Each side runs the tools, and B asks before a real write."
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={busy || !prompt.trim()} onClick={ask}>
            Ask both
          </Button>
        </>
      }
    >
      <TextareaField
        label="Question for both"
        data-autofocus
        className="max-h-48 min-h-14"
        value={prompt}
        onChange={setPrompt}
      />
      <div className="mt-3 grid items-start gap-3 sm:grid-cols-2">
        {(
          [
            ["A", a, setA],
            ["B", b, setB],
          ] as const
        ).map(([name, side, setSide]) => (
          <fieldset key={name} className="min-w-0 rounded-lg border px-3 pb-2">
            <legend className="px-1 font-semibold">{name}</legend>
            <SideFields value={side} onChange={setSide} />
          </fieldset>
        ))}
      </div>
      <ErrorCallout error={error} className="mt-3" />
    </Dialog>
  );
}
