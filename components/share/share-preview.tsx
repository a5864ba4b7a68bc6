import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { currentTheme } from "@/components/browser/theme";
import { Spinner } from "@/components/ui/spinner";
import type { ShareContents } from "@/lib/domain/share-link";
import { fetchPageFile } from "./page-file";

/** Rendering a larger page would freeze the dialog. */
const MAX_PREVIEW_BYTES = 30_000_000;

type Props = { runId: string; contents: ShareContents };

/** Shows exactly the page that others get. */
export function SharePreview({ runId, contents }: Props): ReactNode {
  // The previous preview is not kept while this loads, because it may show what was just left out.
  const {
    data: html,
    error,
    isPending,
  } = useQuery({
    queryKey: ["share preview", runId, contents],
    async queryFn({ signal }) {
      const file = await fetchPageFile(runId, contents, signal);
      return file.size <= MAX_PREVIEW_BYTES ? file.text() : null;
    },
  });
  return (
    <div className="flex min-h-120 min-w-0 flex-col gap-1">
      <h3 className="eyebrow">What others will see</h3>
      <div className="flex grow items-center justify-center overflow-hidden rounded-lg border bg-surface text-muted">
        {isPending ? (
          <Spinner />
        ) : error ? (
          <p role="alert" className="p-4">
            {error.message}
          </p>
        ) : html === null ? (
          <p className="p-4">This run is too large to show here. Download it to look first.</p>
        ) : (
          <iframe
            title="Preview"
            srcDoc={html.replace("<html", `<html data-theme="${currentTheme()}"`)}
            className="w-full self-stretch"
          />
        )}
      </div>
    </div>
  );
}
