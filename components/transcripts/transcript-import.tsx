"use client";

import { FileUp } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { useDropAndPaste } from "@/components/file-import/use-drop-and-paste";
import { Button } from "@/components/ui/button";
import { offerTranscripts, useOffer } from "./offer";

const TranscriptDialog = lazy(() => import("./transcript-dialog"));

/** Outside a project, a new one gets the model of the project with the id `modelOf`. */
export function TranscriptImport({ modelOf }: { modelOf?: string }): ReactNode {
  const offer = useOffer((state) => state.offer);
  return <Suspense>{offer && <TranscriptDialog offer={offer} modelOf={modelOf} />}</Suspense>;
}

/** Its page also takes transcripts by a drop or a paste. */
export function ImportTranscriptsButton(): ReactNode {
  useDropAndPaste(
    (files) => offerTranscripts({ files }),
    (text) => offerTranscripts({ text }),
  );
  return (
    <Button onClick={() => offerTranscripts()}>
      <FileUp />
      Import transcripts
    </Button>
  );
}
