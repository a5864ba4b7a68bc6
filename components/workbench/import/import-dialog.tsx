"use client";

import type { ReactNode } from "react";
import { createProject } from "@/app/actions/projects";
import { importProject } from "@/components/shell/import-project";
import { useNewProject } from "@/components/shell/use-new-project";
import { looksLikeTranscript, offerTranscripts } from "@/components/transcripts/offer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { LIMITS } from "@/lib/domain/limits";
import { newProject } from "@/lib/domain/new-project";
import type { SourceFile } from "@/lib/domain/source";
import { withNewSource } from "../state/project-changes";
import { useWorkbench } from "../store";
import { ChooseFiles, DraftContent } from "./draft-fields";
import { megabytes, WHETSTONE_FILE } from "./read-files";
import type { Import } from "./use-import";

const PLACEHOLDER = `export const get_weather = tool({
  description: "Get the forecast for a city",
  inputSchema: z.object({ city: z.string() }),
  execute: async ({ city }) => ({ city, celsius: 21 }),
});`;

/** Only a starting name: a source is told from its content as well. */
function pastedFile(text: string): SourceFile {
  if (/^\s*[[{]/.test(text)) return { path: "tools.json", text };
  return { path: /^\s*(-|#|\w+:)/.test(text) ? "tools.yaml" : "tools.ts", text };
}

export function ImportDialog({
  draft,
  change,
  addFiles,
  close,
}: Import & Required<Pick<Import, "draft">>): ReactNode {
  const update = useWorkbench((state) => state.update);
  const reveal = useWorkbench((state) => state.reveal);
  const current = useWorkbench((state) => state.project);
  const { open, busy, error } = useNewProject();

  const files = draft.files.length > 0 ? draft.files : [pastedFile(draft.text)];
  const saved = files.find(({ text }) => WHETSTONE_FILE.test(text));
  const bytes = saved ? 0 : new Blob(files.map(({ text }) => text)).size;
  const tooLarge =
    bytes > LIMITS.sourceBytes &&
    `That is ${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.sourceBytes)}.`;
  const disabled = busy || tooLarge !== false || files.every(({ text }) => text.trim() === "");
  const isEmpty = current.sources.length === 0;
  const problem = tooLarge || draft.error || error;

  function addHere(): void {
    const project = withNewSource(current, files);
    update(() => project, { label: "the import" });
    reveal({ sourceId: project.sources.at(-1)?.id ?? "" });
    close();
  }

  function diagnose(): void {
    close();
    offerTranscripts({ text: draft.text });
  }

  function create(): void {
    const name = draft.files[0]?.path.replace(/(?<=.)\.\w+$/, "") ?? "Pasted tools";
    const project = withNewSource(newProject({ name, model: current.model }), files);
    open(saved ? importProject(saved.text) : createProject(project));
  }

  return (
    <Dialog
      size="lg"
      title="Paste or import tools"
      description="TypeScript with Zod, as it stands in your app, or JSON or YAML in the OpenAI, Anthropic, Gemini or MCP shape."
      onClose={close}
      footer={
        <>
          <ChooseFiles label="Tool files" addFiles={addFiles} />
          {!saved && (
            <Button
              variant={isEmpty ? "primary" : "secondary"}
              disabled={disabled}
              onClick={addHere}
            >
              Add to this project
            </Button>
          )}
          {(saved || !isEmpty) && (
            <Button variant="primary" disabled={disabled} onClick={create}>
              Open as a new project
            </Button>
          )}
        </>
      }
    >
      <DraftContent
        label="Tools to import"
        placeholder={PLACEHOLDER}
        className="h-[min(22rem,45dvh)]"
        draft={draft}
        change={change}
      />
      <p className="mt-2 text-faint text-xs">
        Drop files anywhere; they may import each other. Code runs in a sandbox with no network or
        disk.
      </p>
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
      {problem && (
        <Callout tone="failure" className="mt-2">
          {problem}
        </Callout>
      )}
    </Dialog>
  );
}
