import type { Variant } from "@/lib/domain/edit";
import { subjectOf } from "@/lib/domain/edited-tool";
import { presetOf } from "@/lib/domain/guard-presets";
import { AS_WRITTEN } from "@/lib/domain/new-project";
import type { RunSetup } from "@/lib/domain/run";
import { listed, plural } from "@/lib/utils/phrases";

const MOST_SUBJECTS = 3;

/** A variant keeps its name while its edits change, so this also names what they touch. */
export function variantTitle({ name, edits }: Pick<Variant, "name" | "edits">): string {
  if (edits.length === 0) return AS_WRITTEN.name;
  const subjects = edits.map(
    (edit) => subjectOf(edit) ?? (edit.kind === "system" ? "system prompt" : edit.kind),
  );
  return `${name} (${listed([...new Set(subjects)], "and", MOST_SUBJECTS)})`;
}

/** Tells runs of one question apart. The usual guards and a lack of faults go unsaid. */
export function setupTitle({ variant, edits, guards, faults }: RunSetup): string {
  const preset = presetOf(guards);
  return [
    variantTitle({ name: variant, edits }),
    preset !== "Hardened" && `${preset} guards`,
    faults.length > 0 && plural(faults.length, "fault"),
  ]
    .filter(Boolean)
    .join(" · ");
}
