import { type ReactNode, useState } from "react";
import { Link } from "@/components/ui/navigation";
import { Section } from "@/components/ui/section";
import type { Change, OptimizationView } from "@/lib/domain/optimization";
import { formatPercent } from "@/lib/trace/format";
import { AcceptButtons } from "./accept-buttons";
import { ChangeList, EditList } from "./change-list";

const READ_THEM =
  "Read them first: they may quote your cases, and no test checks that their words are true.";

function SettingsVerdict({ view: { settings, projectId } }: { view: OptimizationView }): ReactNode {
  if (!settings?.comparison) return null;
  const { before, after, regressed } = settings.comparison;
  return (
    <Link
      href={`/p/${projectId}/experiments/${settings.experimentId}`}
      className="text-accent hover:underline"
    >
      With these too, held-out cases go from {formatPercent(before.rate)} to{" "}
      {formatPercent(after.rate)}, and {regressed.length} regress
    </Link>
  );
}

/** The changes to tick or leave. One that could affect the user's code starts unticked. */
export function FoundChanges({ view }: { view: OptimizationView }): ReactNode {
  const { changes, settings, status, comparison } = view;
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  if (!changes) {
    return (
      view.edits.length > 0 && (
        <Section title="New descriptions" hint={READ_THEM}>
          <EditList edits={view.edits} />
          <AcceptButtons view={view} edits={view.edits} />
        </Section>
      )
    );
  }
  const needCode = settings?.changes ?? [];
  const all = [...changes, ...needCode];
  if (all.length === 0) return null;
  if (status === "running") {
    return (
      <Section title="Best so far">
        <ChangeList changes={changes} />
      </Section>
    );
  }

  const keyOf = (change: Change): string => String(all.indexOf(change));
  const ticks = {
    has: (change: Change) =>
      chosen.get(keyOf(change)) ?? (!change.risk && !needCode.includes(change)),
    set: (change: Change, isTicked: boolean) =>
      setChosen(new Map(chosen).set(keyOf(change), isTicked)),
  };
  const groups = [
    { title: "Changes", hint: READ_THEM, own: changes.filter(({ risk }) => !risk) },
    {
      title: "Changes to which calls are valid",
      hint: "Tick each that your handlers and other callers can live with.",
      own: changes.filter(({ risk }) => risk),
    },
    {
      title: "Settings that need code",
      hint: "Apply to source gives the lines to add.",
      own: needCode,
    },
  ];
  return (
    <>
      {groups.map(
        ({ title, hint, own }) =>
          own.length > 0 && (
            <Section key={title} title={title} hint={hint}>
              <ChangeList changes={own} ticks={ticks} />
              {own === needCode && <SettingsVerdict view={view} />}
            </Section>
          ),
      )}
      <div className="sticky bottom-0 -my-3 flex flex-wrap items-center gap-2 border-t bg-surface py-3">
        <p role="status" aria-label="Ticked" className="text-muted">
          {all.filter(ticks.has).length} of {all.length} ticked.
          {comparison &&
            !changes.every(ticks.has) &&
            " The verdict counts the unticked changes too."}
        </p>
        <AcceptButtons view={view} edits={all.filter(ticks.has).flatMap(({ edits }) => edits)} />
      </div>
    </>
  );
}
