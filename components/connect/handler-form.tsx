"use client";

import { type ReactNode, useRef } from "react";
import { withToolSettings } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { useKept } from "@/components/project/use-kept";
import { Callout } from "@/components/ui/callout";
import { Segmented } from "@/components/ui/segmented";
import type { Handler, MockHandler, ToolSpec } from "@/lib/domain/tool";
import type { HandlerKind } from "@/lib/domain/toolbox";
import { handlerKindIn, handlerOf } from "./handler-of";
import { HostList } from "./host-list";
import { HttpForm } from "./http-form";
import { McpForm } from "./mcp-form";
import { MockForm } from "./mock-form";

const KINDS: { value: HandlerKind; label: string }[] = [
  { value: "code", label: "Code" },
  { value: "mock", label: "Mock" },
  { value: "http", label: "HTTP" },
  { value: "mcp", label: "MCP" },
  { value: "manual", label: "Manual" },
];
const GENERATED: MockHandler = { kind: "mock", byArguments: [] };

function CodeForm({ tool }: { tool: ToolSpec }): ReactNode {
  if (tool.native) {
    return (
      <p className="text-muted">
        Its own code runs in Node, with your packages. It counts as a write, which experiments do
        not run, unless its effect says otherwise.
      </p>
    );
  }
  if (!tool.usesFetch) return <p className="text-muted">Its own code runs, in the sandbox.</p>;
  return (
    <>
      <p className="text-muted">Its own code runs, and its requests reach only these hosts.</p>
      <HostList />
    </>
  );
}

/** What runs a tool's calls. */
export function HandlerForm({ tool }: { tool: ToolSpec }): ReactNode {
  const project = useProject((state) => state.project);
  const { update } = useProjectActions();
  /** A kind that was picked but is not filled in yet. */
  const [pending, setPending] = useKept<HandlerKind | undefined>(`handler ${tool.id}`, undefined);
  /** Remembers each kind's settings, so that switching to another kind and back loses nothing. */
  const earlier = useRef(new Map<HandlerKind, Handler>());
  const declared = tool.settings?.handler;
  const own = declared?.kind ?? (tool.implementation === "code" ? "code" : "mock");
  const handler = handlerOf(project, tool);
  const kind = pending ?? handler?.kind ?? own;
  const { reason } = handlerKindIn(project, tool);

  function set(next: Handler | undefined): void {
    setPending(undefined);
    update((before) => withToolSettings(before, tool.id, { handler: next }));
  }

  function choose(chosen: HandlerKind): void {
    if (handler && handler !== declared) earlier.current.set(handler.kind, handler);
    const known = earlier.current.get(chosen);
    if (known || chosen === own) set(known);
    else if (chosen === "mock") set(GENERATED);
    else if (chosen === "manual") set({ kind: "manual" });
    else setPending(chosen);
  }

  return (
    <section aria-label="Handler" className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h3 className="font-medium">Handler</h3>
        <Segmented
          label="Handler"
          options={KINDS.filter(({ value }) => value !== "code" || own === "code")}
          value={kind}
          onChange={choose}
        />
      </div>
      {reason && !pending && (
        <Callout
          tone={kind === "mock" ? "neutral" : "wait"}
          message={`A mock answers. ${reason}`}
        />
      )}
      {kind === "code" && <CodeForm tool={tool} />}
      {kind === "mock" && (
        <MockForm tool={tool} mock={handler?.kind === kind ? handler : GENERATED} onChange={set} />
      )}
      {kind === "http" && (
        <HttpForm tool={tool} saved={handler?.kind === kind ? handler : undefined} onSave={set} />
      )}
      {kind === "mcp" && (
        <McpForm saved={handler?.kind === kind ? handler : undefined} onChange={set} />
      )}
      {kind === "manual" && (
        <p className="text-muted">
          A run waits at each call for you to type the result on the timeline. No time limit runs
          meanwhile.
        </p>
      )}
    </section>
  );
}
