"use client";

import { useQuery } from "@tanstack/react-query";
import { FileCode } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api } from "@/components/api/client";
import { useProject, useProjectStore } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Select } from "@/components/ui/input";
import { useNavigate } from "@/components/ui/navigation";
import type { FollowedFile } from "@/lib/domain/followed-file";
import { plural } from "@/lib/utils/phrases";

const CHECK_MS = 1_000;

/** Keeps a project in sync with the file that it was opened from, and offers to write changes back. */
export function FollowedFileBar({ initial }: { initial: FollowedFile }): ReactNode {
  const navigate = useNavigate();
  const store = useProjectStore();
  const id = useProject((state) => state.projectId);
  const isSaved = useProject(({ saveState }) => saveState.status === "saved");
  const isNative = useProject(({ project }) => project.sources.some(({ native }) => native));
  const { run, busy, error } = useSavedOperation();
  const { data, refetch } = useQuery({
    queryKey: ["followed file", id],
    async queryFn() {
      const { revision, takeNewer } = store.getState();
      const { file, newer } = await api.followedFile.check({ id, revision: revision() });
      if (newer) takeNewer(newer);
      return { file };
    },
    initialData: { file: initial },
    enabled: isSaved,
    refetchInterval: CHECK_MS,
    refetchOnWindowFocus: true,
  });

  const { file } = data;
  const followedName = file?.name;
  useEffect(() => store.setState({ followedName }), [store, followedName]);
  if (!file) return null;
  const { name, state, groups = [] } = file;
  const button = (label: string, action: () => Promise<void>): ReactNode => (
    <Button size="sm" disabled={busy} onClick={() => run(action).then(() => refetch())}>
      {label}
    </Button>
  );

  if (state === "same" && !file.error) {
    // As tall as the callout below, so that the page does not jump when they swap.
    return (
      <p className="box-content flex h-9 shrink-0 items-center gap-2 border-b bg-canvas px-2.5 text-faint">
        <FileCode />
        <span className="truncate">
          Following <code>{name}</code> on your disk{isNative && ", and running it in Node"}
        </span>
        {groups.length > 1 && (
          <Select
            aria-label="Agent or server"
            className="ml-auto max-w-[60%] text-ink"
            value={id}
            options={groups.map((group) => [
              group.projectId,
              `${group.name} · ${plural(group.tools, "tool")}`,
            ])}
            onChange={({ target }) => navigate(`/p/${target.value}`)}
          />
        )}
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
              api.followedFile.load({ id }),
            )}
            {button(`${hasDiverged ? "Overwrite" : "Write to"} ${name}`, () =>
              api.followedFile.write({ id, overwrite: hasDiverged }),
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
      {isNative && !file.error && " Until it is on disk, it runs in the sandbox."}
    </Callout>
  );
}
