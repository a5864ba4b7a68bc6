import type { ReactNode } from "react";
import { withSource } from "@/components/project/project-changes";
import { useProjectActions } from "@/components/project/store";
import { Input } from "@/components/ui/input";
import type { Source } from "@/lib/domain/source";

/** A browser does not tell where a picked file came from, so the user can. */
export function FolderField({ source }: { source: Source }): ReactNode {
  const { update } = useProjectActions();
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
    // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control
    <label className="flex min-w-0 grow basis-64 items-center gap-2">
      <span className="max-w-48 shrink-0 truncate text-muted">Folder of {path}</span>
      <Input
        code
        key={source.folder}
        placeholder="in your repository, such as src/agent"
        className="min-w-0 grow"
        defaultValue={source.folder === "" ? "." : source.folder}
        onBlur={({ target }) => save(target.value)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      />
    </label>
  );
}
