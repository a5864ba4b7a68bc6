import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { download } from "@/components/browser/download";
import { CodeBlock } from "@/components/code/code-block";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { InlineCode } from "@/components/ui/inline-code";
import { Tabs } from "@/components/ui/tabs";
import type { Export } from "@/lib/domain/export";
import type { SourceFile } from "@/lib/domain/source";
import { Pane } from "./pane";

async function downloadFolder(files: SourceFile[]): Promise<void> {
  const { strToU8, zipSync } = await import("fflate");
  const entries = files.map(({ path, text }) => [`agent/${path}`, strToU8(text)]);
  download("agent.zip", zipSync(Object.fromEntries(entries)).slice(), "application/zip");
}

type Props = { summary: ReactNode; exported?: Export; error?: string };

export function FilesPane({ summary, exported, error }: Props): ReactNode {
  const [path, setPath] = useState<string>();
  const { files = [], notes = [], commands = [] } = exported ?? {};
  const file = files.find((one) => one.path === path) ?? files[0];
  const isFolder = files.length > 1;
  return (
    <Pane
      summary={summary}
      error={error}
      actions={
        file && (
          <>
            {commands.length > 0 && (
              <code className="wrap-anywhere min-w-0 grow basis-72 whitespace-pre-line font-mono text-muted text-xs">
                {commands.join("\n")}
              </code>
            )}
            <CopyButton text={file.text}>{isFolder ? "Copy this file" : "Copy"}</CopyButton>
            <Button
              variant="primary"
              onClick={() => (isFolder ? downloadFolder(files) : download(file.path, file.text))}
            >
              <Download /> Download {isFolder ? "agent.zip" : file.path}
            </Button>
          </>
        )
      }
    >
      {file && (
        <>
          {notes.length > 0 && (
            <Callout className="shrink-0 text-xs">
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
              <ul aria-label="Notes" tabIndex={0} className="max-h-24 space-y-0.5 overflow-auto">
                {[...new Set(notes)].map((note) => (
                  <li key={note}>
                    <InlineCode text={note} />
                  </li>
                ))}
              </ul>
            </Callout>
          )}
          {isFolder && (
            <Tabs
              label="Files"
              className="-mb-1 font-mono text-xs"
              options={files.map((one) => ({ value: one.path, label: one.path }))}
              value={file.path}
              onChange={setPath}
            />
          )}
          <div role={isFolder ? "tabpanel" : undefined} className="flex min-h-0 grow flex-col">
            <CodeBlock
              key={file.path}
              label={file.path}
              text={file.text}
              language={file.path.endsWith(".json") ? "json" : "text"}
              className="min-h-0 grow"
            />
          </div>
        </>
      )}
    </Pane>
  );
}
