"use client";

import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { withoutEdit } from "@/components/project/project-changes";
import { useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import type { Edit } from "@/lib/domain/edit";

type Props = { edit: Edit; text: string; subject: string };

/** The text that an edit replaced, with a button that restores it. */
export function Was({ edit, text, subject }: Props): ReactNode {
  const { update } = useProjectActions();
  return (
    <div className="flex min-w-0 grow items-center gap-1 text-faint text-xs">
      <span title={text} className="wrap-anywhere line-clamp-2">
        Was: {text || "empty"}
      </span>
      <Button
        variant="ghost"
        size="sm"
        aria-label={`Revert ${subject}`}
        onClick={() =>
          update((project) => withoutEdit(project, edit), { label: `reverting ${subject}` })
        }
      >
        <Undo2 className="size-3" /> Revert
      </Button>
    </div>
  );
}
