import type { ComponentProps, ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { ImportTranscriptsButton } from "@/components/transcripts/transcript-import";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/navigation";

/** For a page that needs runs, with the two ways to get one. */
export function NothingYet(props: Omit<ComponentProps<typeof EmptyState>, "action">): ReactNode {
  const projectId = useProject((state) => state.projectId);
  return (
    <EmptyState
      action={
        <>
          <Link href={`/p/${projectId}`} className={buttonClass({ variant: "primary" })}>
            Ask a question
          </Link>
          <ImportTranscriptsButton />
        </>
      }
      {...props}
    />
  );
}
