import type { ReactNode } from "react";
import { withActiveEdits } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Checkbox } from "@/components/ui/checkbox";
import { InlineCode } from "@/components/ui/inline-code";
import type { EditOf } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { code, listed } from "@/lib/utils/phrases";
import type { ToolRow } from "../tools/tool-rows";

type OptionsEdit = EditOf<"options">;

const FIELDS = [
  { option: "strict", label: "Strict", hint: "the provider holds calls to the schema" },
  { option: "deferLoading", label: "Deferred", hint: "found through the provider's tool search" },
  {
    option: "cacheControl",
    label: "Cache mark",
    hint: "Anthropic caches the tools up to this one",
  },
] as const;
type Option = (typeof FIELDS)[number]["option"];

export default function ProviderFields({ row, tool }: { row: ToolRow; tool: ToolSpec }): ReactNode {
  const written = useProject(({ analysis }) => analysis.tools.find(({ id }) => id === row.id));
  const { update } = useProjectActions();
  const edit = row.edits.find((one): one is OptionsEdit => one.kind === "options");
  const others = Object.keys(tool.otherFields ?? {});
  // From the edit, since the analysis follows a click only after a request.
  const isOn = (option: Option): boolean =>
    Boolean(edit?.[option] === undefined ? (written ?? tool)[option] : edit[option]);

  /** An option that is back as the source has it leaves the edit, and an empty edit goes. */
  function set(option: Option, on: boolean): void {
    const mark = on ? { type: "ephemeral" as const } : null;
    const next: OptionsEdit = { kind: "options", toolId: row.id, ...edit };
    if (written && on === Boolean(written[option])) delete next[option];
    else Object.assign(next, { [option]: option === "cacheControl" ? mark : on });
    const added = FIELDS.some((field) => field.option in next) ? [next] : [];
    update(
      (project) =>
        withActiveEdits(project, (edits) => [...edits.filter((one) => one !== edit), ...added]),
      { label: `the options of ${row.name}` },
    );
  }

  return (
    <div className="flex flex-col gap-1.5 pb-1">
      {FIELDS.map(({ option, label, hint }) => (
        <Checkbox
          key={option}
          label={
            <span>
              {label}
              <span className="text-faint">: {hint}</span>
            </span>
          }
          checked={isOn(option)}
          disabled={row.disabled}
          onChange={(on) => set(option, on)}
        />
      ))}
      {others.length > 0 && (
        <p className="text-muted text-xs">
          <InlineCode text={`Whetstone does not send ${listed(others.map(code))}.`} />
        </p>
      )}
    </div>
  );
}
