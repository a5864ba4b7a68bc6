"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";

const LABELS = { saved: "Saved", saving: "Saving…", failed: "Not saved", conflict: "Not saved" };

export function SaveStatus(): ReactNode {
  const status = useProject(({ saveState }) => saveState.status);
  const isWell = status === "saved" || status === "saving";
  return (
    <span
      role="status"
      aria-label="Saving"
      aria-live="off"
      className={clsx(
        "whitespace-nowrap px-1 text-xs max-sm:sr-only",
        isWell ? "text-faint" : "text-failure",
      )}
    >
      {LABELS[status]}
    </span>
  );
}

export function SaveProblem(): ReactNode {
  const state = useProject(({ saveState }) => saveState);
  const { saveNow } = useProjectActions();
  const resolve = useProject((state) => state.resolveConflict);
  if (state.status === "failed") {
    return (
      <Callout
        tone="failure"
        className="rounded-none border-b"
        action={
          <Button size="sm" onClick={saveNow}>
            Save now
          </Button>
        }
      >
        Your changes are kept in this browser, but are not saved yet. {state.error}
      </Callout>
    );
  }
  if (state.status !== "conflict") return null;
  return (
    <Callout
      tone="failure"
      className="rounded-none border-b"
      action={
        <>
          <Button size="sm" onClick={() => resolve("theirs")}>
            Load the other version
          </Button>
          <Button size="sm" onClick={() => resolve("mine")}>
            Overwrite it with mine
          </Button>
        </>
      }
    >
      This project was changed in another tab, so your changes here are not saved yet.
    </Callout>
  );
}
