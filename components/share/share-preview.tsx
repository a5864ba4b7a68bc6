import type { ReactNode } from "react";
import { currentTheme } from "@/components/shell/theme";
import { Spinner } from "@/components/ui/spinner";

/** Past this, drawing the page would stall the dialog. */
const MOST_CHARACTERS = 30_000_000;

/** The very page that others get. */
export function SharePreview({ html, loading }: { html?: string; loading: boolean }): ReactNode {
  return (
    <div className="flex min-h-120 min-w-0 flex-col gap-1">
      <h3 className="eyebrow">What others will see</h3>
      <div className="flex grow items-center justify-center overflow-hidden rounded-lg border bg-surface text-muted">
        {html === undefined ? (
          loading && <Spinner />
        ) : html.length > MOST_CHARACTERS ? (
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
