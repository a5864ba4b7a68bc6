"use client";

import { CircleAlert, ClipboardPaste, Plug } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { placeLabel } from "@/components/editor/place-label";
import type { Tab } from "@/components/project/create-project-store";
import { withNewSource } from "@/components/project/project-changes";
import { sourceError } from "@/components/project/shown-analysis";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Spinner } from "@/components/ui/spinner";
import { Tabs } from "@/components/ui/tabs";
import { DescribeTab, ToolProblems } from "./describe/describe-tab";
import type { OpenDialog } from "./dialogs";
import type { ToolRow } from "./tools/tool-rows";
import { VariantMenu } from "./variant-menu";

const SourceTab = lazy(() => import("@/components/editor/source-tab"));
const WireTab = lazy(() => import("@/components/wire/wire-tab"));
const RunTab = lazy(() => import("./try-it/run-tab"));

const TAB_LABELS: { value: Tab; label: string }[] = [
  { value: "describe", label: "Describe" },
  { value: "source", label: "Source" },
  { value: "wire", label: "Wire" },
  { value: "run", label: "Run" },
];

function NoTools({ open }: { open: OpenDialog }): ReactNode {
  const { update, setTab, reveal } = useProjectActions();
  const hasSources = useProject(({ project }) => project.sources.length > 0);
  const hasServers = useProject(({ project }) => project.sources.some(({ server }) => server));
  const error = useProject(({ analysis }) => sourceError(analysis));
  function write(): void {
    if (!hasSources) {
      update((project) => withNewSource(project, [{ path: "tools.ts", text: "" }]), {
        label: "adding tools.ts",
      });
    }
    setTab("source");
  }
  if (error) {
    return (
      <EmptyState
        icon={<CircleAlert />}
        title="An error keeps the tools from loading"
        action={
          <Button variant="primary" onClick={() => reveal(error.place)}>
            Go to {placeLabel(error.place)}
          </Button>
        }
      >
        Once it is fixed they come back, with your edits.
      </EmptyState>
    );
  }
  if (hasServers) {
    return (
      <EmptyState
        icon={<Plug />}
        title="No server has listed a tool yet"
        action={
          <Button variant="primary" onClick={() => open("connections")}>
            Review the servers
          </Button>
        }
      >
        Nothing runs until you have seen a server's command or address, and turned it on.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={<ClipboardPaste />}
      title="Bring your tools"
      action={
        <>
          <Button variant="primary" onClick={() => open("import")}>
            Paste your tools
          </Button>
          <Button onClick={write}>{hasSources ? "Open the source" : "Write code"}</Button>
          <Button onClick={() => open("add-tool")}>Fill in a form</Button>
        </>
      }
    >
      Paste the file that you already have, in TypeScript, JSON or YAML, or drop it on this page.
    </EmptyState>
  );
}

function ToolTab({ row, tab }: { row: ToolRow; tab: Tab }): ReactNode {
  const { tool } = row;
  if (!tool) {
    return (
      <div className="flex flex-col gap-3">
        <h2 className="wrap-anywhere font-mono font-semibold text-lg leading-8">{row.name}</h2>
        <ToolProblems row={row} />
        <p className="text-muted">This tool did not load, so the model is not offered it.</p>
      </div>
    );
  }
  if (tab === "wire") return <WireTab tool={tool} />;
  if (tab === "run") return <RunTab key={row.id} tool={tool} disabled={row.disabled} />;
  return <DescribeTab key={row.id} row={row} tool={tool} />;
}

type Props = { row?: ToolRow; open: OpenDialog };

function TabContent({ row, open }: Props): ReactNode {
  const tab = useProject((state) => state.tab);
  const hasSources = useProject(({ project }) => project.sources.length > 0);
  if (tab === "source" && hasSources) return <SourceTab start={row?.place} />;
  if (!row) return <NoTools open={open} />;
  return (
    <div key={tab} className="relative min-h-0 grow overflow-y-auto">
      <div className="mx-auto max-w-3xl px-4 pt-3 pb-8">
        <ToolTab row={row} tab={tab} />
      </div>
    </div>
  );
}

export function ToolPanel({ row, open }: Props): ReactNode {
  const tab = useProject((state) => state.tab);
  const { setTab } = useProjectActions();
  return (
    <section aria-label="Selected tool" className="@container flex h-full flex-col">
      <div className="flex h-10 shrink-0 items-center justify-between gap-1 border-b pr-2 pl-1.5">
        <Tabs
          label="Views of the tool"
          className="h-full"
          options={TAB_LABELS}
          value={tab}
          onChange={setTab}
        />
        <VariantMenu open={open} />
      </div>
      <div
        role="tabpanel"
        aria-label={TAB_LABELS.find(({ value }) => value === tab)?.label}
        className="flex min-h-0 grow flex-col"
      >
        <Suspense fallback={<Spinner className="m-auto text-faint" />}>
          <TabContent row={row} open={open} />
        </Suspense>
      </div>
    </section>
  );
}
