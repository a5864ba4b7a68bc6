"use client";

import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { KEYS } from "@/components/keyboard/keys";
import { DESCRIPTION_ID } from "@/components/project/focus-description";
import { useProject, useProjectActions } from "@/components/project/store";
import { hasUntriedEdits } from "@/components/project/untried-edits";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/input";
import { Kbd } from "@/components/ui/kbd";
import { activeVariant } from "@/lib/domain/new-project";
import type { ToolRow } from "../tools/tool-rows";
import { useDescription } from "./use-description";
import { Was } from "./was";

export function DescriptionBox({ row, text }: { row: ToolRow; text: string }): ReactNode {
  const tryAgain = useProject((state) => state.tryAgain);
  const hasEdits = useProject(({ project }) => activeVariant(project).edits.length > 0);
  const isUntried = useProject(hasUntriedEdits);
  const { setPane } = useProjectActions();
  const { edit, readOnly, write } = useDescription(row, text);
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={DESCRIPTION_ID} className="eyebrow">
        Description
      </label>
      <Textarea
        id={DESCRIPTION_ID}
        placeholder="What it does, when to use it, and what comes back"
        className="max-h-80 min-h-22 px-2.5 py-2 text-base read-only:bg-canvas read-only:text-muted"
        value={text}
        readOnly={readOnly}
        onChange={({ target }) => write(target.value)}
      />
      <div className="flex min-h-7 items-center gap-3">
        {edit ? (
          <Was edit={edit} text={edit.was} subject="the description" />
        ) : (
          <p className="grow text-faint text-xs">The model chooses by these words.</p>
        )}
        {tryAgain && hasEdits && (
          <Button
            variant={isUntried ? "primary" : "secondary"}
            onClick={() => {
              setPane("conversation");
              tryAgain();
            }}
          >
            <RotateCw /> Try again <Kbd>{KEYS.run}</Kbd>
          </Button>
        )}
      </div>
    </div>
  );
}
