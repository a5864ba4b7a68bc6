import type { ReactNode } from "react";
import { Input } from "@/components/ui/input";
import { withSource } from "@/components/workbench/state/project-changes";
import { useWorkbench } from "@/components/workbench/store";
import type { Source } from "@/lib/domain/source";

/** A browser does not tell where a picked file came from, so the user can. */
export function FolderField({ source }: { source: Source }): ReactNode {
  const update = useWorkbench((state) => state.update);
  const path = source.files[0]?.path;

  function save(typed: string): void {
    const steps = typed
      .trim()
      .split(/[\\/]/)
      .filter((step) => step && step !== ".");
    const folder = typed.trim() ? steps.join("/") : undefined;
    if (folder === source.folder) return;
    update((project) => withSource(project, source.id, (one) => ({ ...one, folder })), {
      label: `the folder of ${path}`,
    });
  }

  return (
    <Input
      key={source.folder}
      aria-label={`Folder of ${path} in your repository`}
      title={`Folder of ${path} in your repository`}
      placeholder={`Folder of ${path}, such as src/agent`}
      spellCheck={false}
      className="min-w-0 grow basis-56 font-mono text-xs"
      defaultValue={source.folder === "" ? "." : source.folder}
      onBlur={({ target }) => save(target.value)}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
    />
  );
}
