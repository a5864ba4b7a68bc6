"use client";

import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { NumberInput } from "@/components/ui/number-input";
import { Switch } from "@/components/ui/switch";
import type { Fault } from "@/lib/domain/fault";
import { MODEL_FAULTS, TOOL_FAULTS } from "@/lib/domain/fault-labels";
import type { Project } from "@/lib/domain/project";
import { REQUEST_FAULTS } from "@/lib/domain/request-faults";
import type { ToolSpec } from "@/lib/domain/tool";
import { ToolSelect } from "./tool-select";

const GROUPS = [
  { title: "In tools", labels: TOOL_FAULTS },
  { title: "In the model's replies", labels: MODEL_FAULTS },
];

type Value = Pick<Project, "faults" | "seed">;
type Props = { tools: ToolSpec[]; value: Value; onChange: (value: Value) => void };

export default function FaultsForm({ tools, value, onChange }: Props): ReactNode {
  const { faults, seed } = value;
  const setFaults = (next: Fault[]): void => onChange({ faults: next, seed });

  function rowsOf(kind: Fault["kind"], label: string): ReactNode {
    // A fault that is switched on affects the next run, and only once, so that the run can recover.
    const toggle = (on: boolean): void =>
      setFaults(
        on
          ? [...faults, { kind, rate: 1, atMost: 1 }]
          : faults.filter((fault) => fault.kind !== kind),
      );
    return (
      <div key={kind} className="flex flex-col gap-1.5">
        <Switch
          label={label}
          checked={faults.some((fault) => fault.kind === kind)}
          onChange={toggle}
        />
        {faults.map(
          (fault, index) =>
            fault.kind === kind && (
              <FaultDials
                key={index}
                {...{ fault, tools, label }}
                onChange={(next) => setFaults(faults.with(index, next))}
              />
            ),
        )}
      </div>
    );
  }

  return (
    <div className="flex flex-col gap-4">
      <p className="text-muted text-xs">
        Break things on purpose, with any model, to see which guard catches what. The timeline marks
        each as injected.
      </p>
      {GROUPS.map(({ title, labels }) => (
        <section key={title} className="flex flex-col gap-2">
          <h3 className="eyebrow">{title}</h3>
          {Object.entries(labels).map(([kind, label]) => rowsOf(kind as Fault["kind"], label))}
        </section>
      ))}
      <Field
        inline
        label="Seed"
        hint="The same seed affects the same calls."
        className="border-t pt-3"
      >
        <NumberInput
          className="w-32"
          placeholder="New each run"
          min={0}
          max={2 ** 31}
          value={seed}
          onChange={(next) => onChange({ faults, seed: next })}
        />
      </Field>
    </div>
  );
}

type NumberSettingsProps = {
  fault: Fault;
  label: string;
  tools: ToolSpec[];
  onChange: (fault: Fault) => void;
};

function FaultDials({ fault, label, tools, onChange }: NumberSettingsProps): ReactNode {
  const { kind, rate, atMost, ms, toolId } = fault;
  const change = (changes: Partial<Fault>): void => onChange({ ...fault, ...changes });
  return (
    <fieldset aria-label={label} className="flex min-w-0 gap-2 pb-1 pl-9">
      <Field label="Rate (%)" className="w-16 shrink-0">
        <NumberInput
          required
          min={0}
          max={100}
          value={Math.round(rate * 100)}
          onChange={(percent = 0) => change({ rate: percent / 100 })}
        />
      </Field>
      <Field label="Most a run" className="w-18 shrink-0">
        <NumberInput
          min={1}
          placeholder="Any"
          value={atMost}
          onChange={(most) => change({ atMost: most })}
        />
      </Field>
      {(kind === "latency" || kind === "timeout") && (
        <Field label="Delay (ms)" className="w-18 shrink-0">
          <NumberInput
            min={0}
            placeholder="1000"
            value={ms}
            onChange={(delay) => change({ ms: delay })}
          />
        </Field>
      )}
      {!REQUEST_FAULTS.includes(kind) && (
        <Field label="Tool" className="grow">
          <ToolSelect
            tools={tools}
            none="All tools"
            value={toolId}
            onChange={(id) => change({ toolId: id })}
          />
        </Field>
      )}
    </fieldset>
  );
}
