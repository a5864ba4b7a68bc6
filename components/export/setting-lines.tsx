import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { download } from "@/components/browser/download";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import type { SettingCode } from "@/lib/domain/patch";
import { describeEdit } from "@/lib/schema/edit-text";

/** An edit that is a setting of the user's agent, with the code that turns it on there. */
export function SettingLines({ edit, code, files }: SettingCode): ReactNode {
  const title = describeEdit(edit);
  return (
    <section aria-label={title} className="shrink-0 rounded-md border">
      <div className="flex items-center gap-2 border-b py-1 pr-1 pl-2.5">
        <h3 className="grow font-medium">
          {title} <span className="font-normal text-faint">· add this to your agent</span>
        </h3>
        <CopyButton text={code} label="Copy the code" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0} className="max-h-28 overflow-auto px-2.5 py-1.5 font-mono text-xs">
        {code}
      </pre>
      {files.length > 0 && (
        <div className="flex flex-wrap gap-1 border-t p-1">
          {files.map(({ path, text }) => (
            <Button key={path} variant="ghost" size="sm" onClick={() => download(path, text)}>
              <Download /> {path}
            </Button>
          ))}
        </div>
      )}
    </section>
  );
}
