"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Switch } from "@/components/ui/switch";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { Outputs } from "@/lib/server/api/router";
import { listed, plural } from "@/lib/utils/phrases";

/** Another tab, or another person, may use the switch. */
const CHECK_MS = 3_000;

function describeOverlay(project: Project): string {
  const { name, edits } = activeVariant(project);
  const applied = edits.filter(({ kind }) => kind !== "merge");
  const captured = capturedSourceOf(project)?.captured;
  const parts = [
    applied.length > 0 && `${plural(applied.length, "edit")} of “${name}”`,
    captured && captured.system !== project.system && "your system prompt",
    project.faults.length > 0 && plural(project.faults.length, "injected fault"),
  ].filter((part) => typeof part === "string");
  const text =
    parts.length > 0
      ? `Your agent's requests carry ${listed(parts)}.`
      : "Edit a description or the system prompt, and your agent's next request carries it.";
  return applied.length < edits.length ? `${text} Merged tools cannot be sent live.` : text;
}

/** Shown on every screen of a project that has seen an agent. */
export function LiveEditsBar({ initial }: { initial: Outputs["liveEdits"]["status"] }): ReactNode {
  const id = useProject((state) => state.projectId);
  const hasAgent = useProject(({ project }) => capturedSourceOf(project) !== undefined);
  const overlay = useProject(({ project }) => describeOverlay(project));
  // Switching off must work even when the project cannot be saved.
  const [turningOn, turningOff] = [useSavedOperation(), useOperation()];
  const { data, refetch } = useQuery(
    queries.liveEdits.status.queryOptions({
      input: { id },
      initialData: initial,
      enabled: hasAgent,
      refetchInterval: CHECK_MS,
    }),
  );
  const { isOn, flags } = data;
  if (!hasAgent && !isOn && !flags) return null;

  const { run, busy, error } = isOn ? turningOff : turningOn;
  const whileOff = flags ? "" : "Your agent's requests pass unchanged.";
  return (
    <section
      aria-label="Live edits"
      className={clsx(
        "flex min-h-9 shrink-0 flex-wrap items-center gap-x-3 border-b px-2.5 py-1.5",
        isOn || flags ? "bg-wait-soft" : "bg-canvas text-muted",
      )}
    >
      <Switch
        label={isOn ? "Live edits are on" : "Live edits are off"}
        className={clsx(isOn && "font-medium")}
        checked={isOn}
        disabled={busy}
        onChange={(next) => run(() => api.liveEdits.set({ id, isOn: next })).then(() => refetch())}
      />
      <p role="status" className="wrap-anywhere min-w-0 grow basis-64">
        {error ?? (isOn ? overlay : whileOff)}
        {flags && (
          <>
            {" "}
            The command's <code>{flags}</code>{" "}
            {isOn ? "applies in place of the project's own." : "applies to your agent's requests."}
          </>
        )}
      </p>
    </section>
  );
}
