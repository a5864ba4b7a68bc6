import type { ReactNode } from "react";
import { currentTheme } from "@/components/browser/theme";
import { Spinner } from "@/components/ui/spinner";
import type { Preview } from "./page-file";

/** The very page that others get. */
export function SharePreview({ preview }: { preview: Preview | undefined }): ReactNode {
  return (
    <div className="flex min-h-120 min-w-0 flex-col gap-1">
      <h3 className="eyebrow">What others will see</h3>
      <div className="flex grow items-center justify-center overflow-hidden rounded-lg border bg-surface text-muted">
        {!preview ? (
          <Spinner />
        ) : !preview.ok ? (
          <p role="alert" className="p-4">
            {preview.error}
          </p>
        ) : preview.value.html === undefined ? (
          <p className="p-4">This run is too large to show here. Download it to look first.</p>
        ) : (
          <iframe
            title="Preview"
            srcDoc={preview.value.html.replace("<html", `<html data-theme="${currentTheme()}"`)}
            className="w-full self-stretch"
          />
        )}
      </div>
    </div>
  );
}
