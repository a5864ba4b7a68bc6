"use client";

import { FileCode } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { loadFollowedFile, writeFollowedFile } from "@/app/actions/followed-file";
import { request } from "@/components/api/request";
import { useProject, useProjectStore } from "@/components/project/store";
import { useSavedAction } from "@/components/project/use-saved-action";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { FollowedFile } from "@/lib/domain/followed-file";
import type { StoredProject } from "@/lib/domain/project";
import type { Result } from "@/lib/utils/result";

const CHECK_MS = 1_000;

/** Keeps a project in step with the file that it was opened from, and offers to write changes back. */
export function FollowedFileBar({ initial }: { initial: FollowedFile }): ReactNode {
  const store = useProjectStore();
  const projectId = useProject((state) => state.projectId);
  const [file, setFile] = useState<FollowedFile | undefined>(initial);
  const { act, busy, error } = useSavedAction();

  const check = useCallback(async (): Promise<void> => {
    const { saveState, revision, takeNewer } = store.getState();
    if (saveState.status !== "saved") return;
    const checked = await request<{ file?: FollowedFile; newer?: StoredProject }>(
      `/api/projects/${projectId}/file?revision=${revision()}`,
    );
    if (!checked.ok) return;
    setFile(checked.value.file);
    if (checked.value.newer) takeNewer(checked.value.newer);
  }, [store, projectId]);

  useEffect(() => {
    const timer = setInterval(() => document.hidden || check(), CHECK_MS);
    window.addEventListener("focus", check);
    return () => {
      clearInterval(timer);
      window.removeEventListener("focus", check);
    };
  }, [check]);

  if (!file) return null;
  const { name, state } = file;
  const button = (label: string, action: () => Promise<Result<void>>): ReactNode => (
    <Button size="sm" disabled={busy} onClick={() => act(action).then(check)}>
      {label}
    </Button>
  );

  if (state === "same" && !file.error) {
    // As tall as the callout below, so that the page does not jump when they swap.
    return (
      <p className="box-content flex h-9 shrink-0 items-center gap-2 border-b bg-canvas px-2.5 text-faint">
        <FileCode />
        <span className="truncate">
          Following <code>{name}</code> on your disk
        </span>
      </p>
    );
  }
  const hasDiverged = state === "diverged";
  return (
    <Callout
      tone={file.error || error || hasDiverged ? "wait" : "neutral"}
      className="rounded-none border-b"
      action={
        !file.error && (
          <>
            {button(hasDiverged ? "Load the file" : "Discard changes", () =>
              loadFollowedFile(projectId),
            )}
            {button(`${hasDiverged ? "Overwrite" : "Write to"} ${name}`, () =>
              writeFollowedFile(projectId, hasDiverged),
            )}
          </>
        )
      }
    >
      {file.error ??
        error ??
        (hasDiverged
          ? `The source has changed both here and in ${name}. Choose which to keep.`
          : `The source has changes that are not in ${name} yet.`)}
    </Callout>
  );
}
