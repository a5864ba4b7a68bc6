"use client";

import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { listed, plural } from "@/lib/utils/phrases";
import { type LiveEditsStatus, useLiveEdits } from "./use-live-edits";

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

/** Shown on every screen of a project while its agent's requests are being changed. */
export function LiveEditsBar({ initial }: { initial: LiveEditsStatus }): ReactNode {
  const overlay = useProject(({ project }) => describeOverlay(project));
  const { isOn, flags, busy, error, set } = useLiveEdits(initial);
  if (!isOn && !flags) return null;
  return (
    <section
      aria-label="Live edits"
      className="flex min-h-9 shrink-0 items-center gap-3 border-b bg-wait-soft py-1.5 pr-1.5 pl-3"
    >
      <p role="status" className="wrap-anywhere min-w-0 grow">
        {error ?? (isOn && overlay)}
        {flags && (
          <>
            {" "}
            The command's <code>{flags}</code>{" "}
            {isOn ? "applies in place of the project's own." : "applies to your agent's requests."}
          </>
        )}
      </p>
      {isOn && (
        <Button size="sm" disabled={busy} onClick={() => set(false)}>
          Turn off
        </Button>
      )}
    </section>
  );
}
