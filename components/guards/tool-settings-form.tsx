"use client";

import type { ReactNode } from "react";
import { withToolSettings } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { NumberInput } from "@/components/ui/number-input";
import { Switch } from "@/components/ui/switch";
import type { Effect, ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { DependencyFields } from "./dependency-fields";
import { FallbackFields } from "./fallback-fields";

const EFFECTS: Record<Effect, string> = {
  read: "Read: changes nothing",
  idempotent: "Idempotent: safe to repeat",
  write: "Write: never repeated or cached",
};

/** The project's settings for one tool, shown over those that its source declares. */
export function ToolSettingsForm({ tool }: { tool: ToolSpec }): ReactNode {
  const tools = useProject((state) => state.analysis.tools);
  const allSettings = useProject((state) => state.project.toolSettings);
  const defaultTimeoutMs = useProject((state) => state.project.guards.timeout.ms);
  const { update } = useProjectActions();
  if (tool.merged) {
    return (
      <p className="text-muted">
        A merged tool runs with the settings of the original tool that handles the call.
      </p>
    );
  }

  const declared = tools.find(({ id }) => id === tool.id)?.settings ?? {};
  const own: ToolSettings = (Object.hasOwn(allSettings, tool.id) && allSettings[tool.id]) || {};
  const others = tools.filter(({ id }) => id !== tool.id);
  const change = (changes: ToolSettings): void =>
    update((project) => withToolSettings(project, tool.id, changes));

  return (
    <div className="flex max-w-2xl flex-col gap-4">
      <div className="flex flex-wrap gap-3">
        <Field label="Effect" className="grow basis-40">
          <Select
            options={Object.entries(EFFECTS)}
            value={own.effect ?? ""}
            onChange={({ target }) => change({ effect: (target.value as Effect) || undefined })}
          >
            <option value="">
              {declared.effect ? `As declared: ${declared.effect}` : "Automatic"}
            </option>
          </Select>
        </Field>
        <Seconds
          label="Timeout (s)"
          ms={own.timeoutMs}
          inherited={declared.timeoutMs ?? defaultTimeoutMs}
          onChange={(timeoutMs) => change({ timeoutMs })}
        />
        <Seconds
          label="Cache for (s)"
          ms={own.cacheMs}
          inherited={declared.cacheMs}
          onChange={(cacheMs) => change({ cacheMs })}
        />
      </div>
      <Switch
        label="Wait for my approval before each call"
        checked={own.needsApproval ?? declared.needsApproval ?? false}
        onChange={(needsApproval) => change({ needsApproval })}
      />
      <FallbackFields
        {...{ tool, others }}
        declared={declared.fallback}
        value={own.fallback}
        onChange={(fallback) => change({ fallback })}
      />
      <DependencyFields
        {...{ tool, others }}
        value={own.dependsOn ?? declared.dependsOn ?? []}
        onChange={(dependsOn) => change({ dependsOn })}
      />
    </div>
  );
}

type SecondsProps = {
  label: string;
  ms?: number;
  inherited?: number;
  onChange: (ms: number | undefined) => void;
};

function Seconds({ label, ms, inherited, onChange }: SecondsProps): ReactNode {
  return (
    <Field label={label} className="w-24">
      <NumberInput
        min={0.001}
        step="any"
        placeholder={inherited ? `${inherited / 1000}` : "Off"}
        value={ms && ms / 1000}
        onChange={(seconds) => onChange(seconds && seconds * 1000)}
      />
    </Field>
  );
}
