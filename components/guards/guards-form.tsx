"use client";

import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EmbeddingFields } from "@/components/model/embedding-fields";
import { IconButton } from "@/components/ui/button";
import { Segmented } from "@/components/ui/segmented";
import { Switch } from "@/components/ui/switch";
import { HARDENED, NAIVE, type PresetName, presetOf } from "@/lib/domain/guard-presets";
import { GUARD_GROUPS, type GuardEntry, LIMIT_SETTINGS } from "@/lib/domain/guard-table";
import type { Guards } from "@/lib/domain/guards";
import { NumberSettings } from "./number-settings";

type Props = { value: Guards; onChange: (guards: Guards) => void };

export default function GuardsForm({ value, onChange }: Props): ReactNode {
  const { limits, shortlist } = value;
  return (
    <div className="flex flex-col gap-4">
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted text-xs">Each shows on the timeline when it acts.</p>
        <Segmented<PresetName>
          label="Preset"
          className="shrink-0"
          value={presetOf(value)}
          options={[
            { value: "Naive", label: "Naive" },
            { value: "Hardened", label: "Hardened" },
          ]}
          onChange={(name) =>
            onChange({ ...(name === "Naive" ? NAIVE : HARDENED), limits, shortlist })
          }
        />
      </div>
      {GUARD_GROUPS.map(({ title, guards }) => (
        <section key={title} className="flex flex-col gap-2">
          <h3 className="eyebrow">{title}</h3>
          {guards.map((guard) => (
            <GuardRow key={guard.name} guard={guard} value={value} onChange={onChange} />
          ))}
        </section>
      ))}
      <section className="flex flex-col gap-2 border-t pt-3">
        <h3 className="font-medium">Limits that end a run</h3>
        <NumberSettings
          numberSettings={LIMIT_SETTINGS}
          values={limits}
          onChange={(changes) => onChange({ ...value, limits: { ...limits, ...changes } })}
        />
      </section>
    </div>
  );
}

function GuardRow({ guard, value, onChange }: Props & { guard: GuardEntry }): ReactNode {
  const { name, label, hint, numberSettings } = guard;
  const [tuning, setTuning] = useState(false);
  const change = (changes: object): void =>
    onChange({ ...value, [name]: { ...value[name], ...changes } });
  return (
    <div className="flex items-start gap-2">
      <div className="min-w-0 grow">
        <Switch label={label} checked={value[name].on} onChange={(on) => change({ on })} />
        <div className="flex flex-col gap-1.5 pl-9">
          <p className="text-faint text-xs">{hint}</p>
          {numberSettings && tuning && (
            <NumberSettings
              numberSettings={numberSettings}
              values={value[name]}
              onChange={change}
            />
          )}
          {name === "shortlist" && tuning && (
            <EmbeddingFields
              value={value.shortlist.embeddings}
              onChange={(embeddings) => change({ embeddings })}
            />
          )}
        </div>
      </div>
      {numberSettings && (
        <IconButton
          size="sm"
          label={`Tune ${label}`}
          aria-expanded={tuning}
          onClick={() => setTuning(!tuning)}
        >
          <SlidersHorizontal />
        </IconButton>
      )}
    </div>
  );
}
