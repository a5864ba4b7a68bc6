"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, queries } from "@/components/api/client";
import { toolsetFieldsOf } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Dialog } from "@/components/ui/dialog";
import { Segmented } from "@/components/ui/segmented";
import { Tabs } from "@/components/ui/tabs";
import type { AgentFormat } from "@/lib/domain/export";
import { TARGET_LABELS, TARGETS } from "@/lib/schema/targets/target";
import type { Inputs } from "@/lib/server/api/router";
import { FilesPane } from "./files-pane";

const KINDS = [
  { value: "agent", label: "Agent" },
  { value: "zod", label: "Zod" },
  { value: "json", label: "JSON" },
  { value: "project", label: "Project" },
] as const;
type Kind = (typeof KINDS)[number]["value"];

const AGENTS: { value: AgentFormat; label: string }[] = [
  { value: "ai-sdk", label: "AI SDK" },
  { value: "openai-typescript", label: "OpenAI TypeScript" },
  { value: "openai-python", label: "OpenAI Python" },
];
const JSON_FORMATS = TARGETS.map((value) => ({ value, label: TARGET_LABELS[value] }));

type ExportFormat = Inputs["tools"]["export"]["format"];
type ToolsProps = { summary: string; formats: { value: ExportFormat; label: string }[] };

function ToolsExport({ summary, formats }: ToolsProps): ReactNode {
  const project = useProject((state) => state.project);
  const [format, setFormat] = useState(formats[0]?.value ?? "zod");
  const { system, guards } = project;
  const { data, error } = useQuery(
    queries.tools.export.queryOptions({
      input: { format, project: { ...toolsetFieldsOf(project), system, guards } },
    }),
  );
  return (
    <>
      {formats.length > 1 && (
        <Segmented
          label="Format"
          className="shrink-0"
          options={formats}
          value={format}
          onChange={setFormat}
        />
      )}
      <FilesPane summary={summary} exported={data} error={error?.message} />
    </>
  );
}

function ProjectExport(): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const { saveNow } = useProjectActions();
  const { data, error } = useQuery({
    queryKey: ["project file", projectId],
    async queryFn() {
      if (await saveNow()) return api.projects.export({ id: projectId });
      throw new Error("The project is not saved, so its file would be out of date.");
    },
  });
  return (
    <FilesPane
      summary="Sources, variants, settings and cases in one file that diffs well in git. It holds no runs and no configured keys. Import it with “Paste or import”."
      error={error?.message}
      exported={data && { files: [{ path: data.name, text: data.text }], commands: [], notes: [] }}
    />
  );
}

const PANES: Record<Kind, ReactNode> = {
  agent: (
    <ToolsExport
      formats={AGENTS}
      summary="A small agent to start from, with validation, structured errors, parallel calls, timeouts, retries, a stop for repeated calls and a step limit."
    />
  ),
  zod: (
    <ToolsExport
      formats={[{ value: "zod", label: "Zod" }]}
      summary="The tools, with your edits, as an AI SDK module in Zod 4."
    />
  ),
  json: (
    <ToolsExport
      formats={JSON_FORMATS}
      summary="The tools, with your edits, as that API takes them."
    />
  ),
  project: <ProjectExport />,
};

export default function ExportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [kind, setKind] = useState<Kind>("agent");
  return (
    <Dialog title="Export" size="lg" onClose={onClose}>
      <div className="flex h-[min(42rem,84dvh-5rem)] min-h-96 flex-col gap-3">
        <Tabs
          label="What to export"
          className="-mx-4 border-b px-1.5"
          options={KINDS}
          value={kind}
          onChange={setKind}
        />
        <div key={kind} role="tabpanel" className="flex min-h-0 grow flex-col gap-2.5">
          {PANES[kind]}
        </div>
      </div>
    </Dialog>
  );
}
