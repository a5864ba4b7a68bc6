"use client";

import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { OperationPicker, type Picked } from "@/components/connect/operation-picker";
import { serversIn, withServer } from "@/components/connect/with-servers";
import { DraftContent } from "@/components/file-import/draft-fields";
import type { Import } from "@/components/file-import/use-import";
import { sendCommand } from "@/components/keyboard/send-command";
import { useOpenProject } from "@/components/project/store";
import { useNewProject } from "@/components/project/use-new-project";
import { looksLikeTranscript, offerTranscripts } from "@/components/transcripts/offer";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { ChooseFiles, ChooseFolder } from "@/components/ui/choose-files";
import { Dialog } from "@/components/ui/dialog";
import type { ModelSettings } from "@/lib/domain/model";
import { newProject } from "@/lib/domain/new-project";
import { withHost } from "@/lib/domain/origins";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import { resultOf } from "@/lib/utils/result";
import { hintFor, planImport, withFiles, withFreeNames } from "./import-plan";
import TakeEditsDialog from "./take-edits-dialog";

const PLACEHOLDER = `export const get_weather = tool({
  description: "Get the forecast for a city",
  inputSchema: z.object({ city: z.string() }),
  execute: async ({ city }) => ({ city, celsius: 21 }),
});`;

export default function ImportDialog({
  draft,
  change,
  addFiles,
  close,
  model,
  onFolder,
}: Import &
  Required<Pick<Import, "draft">> & {
    model: ModelSettings;
    onFolder: (files: File[]) => void;
  }): ReactNode {
  const open = useOpenProject();
  const current = open?.project ?? newProject({ name: "" });
  const { busy, error, setError, ...newProjects } = useNewProject();
  const [takesEdits, setTakesEdits] = useState(false);
  const [picked, setPicked] = useState<Picked>();

  const plan = planImport(draft, current, picked?.file);
  const { saved, api, blocks, sourceFiles, joined, outdated, refusal } = plan;
  const disabled = busy || refusal !== false || (api && !picked) || plan.isBlank;
  const isPasted = draft.files.length === 0;
  const isEmpty = current.sources.length === 0;
  const belongsHere = isEmpty || joined !== undefined;
  const problem = refusal || draft.error || error;

  /** Gives the change that adds it all to a project; nothing if a list of servers is refused. */
  async function prepare(into?: Source): Promise<((project: Project) => Project) | undefined> {
    const servers = await resultOf(serversIn(blocks));
    if (!servers.ok) return void setError(servers.error);
    return (before) => {
      const project = withFiles(
        before,
        isPasted && !into ? withFreeNames(sourceFiles, before) : sourceFiles,
        into,
      );
      const allowed = picked?.allowed ? withHost(project, picked.allowed, true) : project;
      return servers.value.reduce(withServer, allowed);
    };
  }

  async function addHere(into?: Source): Promise<void> {
    const add = await prepare(into);
    if (!add) return;
    open?.update(add, { label: "the import" });
    if (blocks.length > 0) sendCommand("connections");
    else if (!api && !into) open?.reveal({ sourceId: add(current).sources.at(-1)?.id ?? "" });
    close();
  }

  function diagnose(): void {
    close();
    offerTranscripts({ text: draft.text });
  }

  async function create(): Promise<void> {
    if (saved) return newProjects.importFile(saved.text);
    const name = draft.files[0]?.path.replace(/(?<=.)\.\w+$/, "") ?? "Pasted tools";
    const add = await prepare();
    if (add) await newProjects.create(add(newProject({ name, model })));
  }

  // With no project open, chosen files leave nothing to decide.
  const opensAtOnce = !open && !isPasted && !api && !plan.isBlank && !refusal && !draft.error;
  const createAtOnce = useEffectEvent(create);
  useEffect(() => {
    if (opensAtOnce) createAtOnce();
  }, [opensAtOnce]);

  if (saved && takesEdits) return <TakeEditsDialog file={saved} onClose={close} />;
  return (
    <Dialog
      size="lg"
      title="Paste or import tools"
      description="TypeScript as it stands in your app, JSON or YAML, an mcpServers block or OpenAPI."
      onClose={close}
      footer={
        <>
          {plan.isBlank && <ChooseFolder onFiles={onFolder} />}
          <ChooseFiles label="Tool files" addFiles={addFiles} />
          {saved && !isEmpty && (
            <Button onClick={() => setTakesEdits(true)}>Take its edits…</Button>
          )}
          {outdated && (
            <Button disabled={disabled} onClick={() => addHere(outdated)}>
              Replace in this project
            </Button>
          )}
          {open && !saved && (
            <Button
              variant={belongsHere ? "primary" : "secondary"}
              disabled={disabled}
              onClick={() => addHere(joined)}
            >
              Add to this project
            </Button>
          )}
          {(saved || !isEmpty || !open) && (
            <Button
              variant={joined && !saved ? "secondary" : "primary"}
              disabled={disabled}
              onClick={create}
            >
              Open as a new project
            </Button>
          )}
        </>
      }
    >
      <DraftContent
        label="Tools to import"
        placeholder={PLACEHOLDER}
        className={api ? "h-16" : "h-[min(22rem,45dvh)]"}
        draft={draft}
        change={change}
      />
      {api ? (
        <OperationPicker file={api} onPick={setPicked} />
      ) : (
        <p className="mt-2 text-faint text-xs">{hintFor(plan)}</p>
      )}
      {looksLikeTranscript(draft.text) && (
        <Callout
          title="This holds a conversation"
          className="mt-2"
          action={
            <Button variant="primary" onClick={diagnose}>
              Open as a transcript
            </Button>
          }
        >
          The buttons below take only its tools.
        </Callout>
      )}
      <ErrorCallout error={problem} className="mt-2" />
    </Dialog>
  );
}
