"use client";

import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { placeLabel } from "@/components/editor/place-label";
import { SeverityIcon } from "@/components/editor/severity";
import { FixButtons } from "@/components/fixes/fix-buttons";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { InlineCode } from "@/components/ui/inline-code";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Finding } from "@/lib/domain/finding";
import type { CheckedFinding } from "@/lib/lint/check-findings";
import { CheckLine } from "./check-line";
import { ShortlistOffer } from "./shortlist-offer";

const PAGE = 40;
const LINKED_TOOLS = 6;

type Context = {
  /** The tool whose findings these are, if they are one tool's. */
  toolId?: string;
  /** Called when a link leads elsewhere. */
  onLeave?: () => void;
};

function FindingDetails({ finding, toolId, onLeave }: Context & { finding: Finding }): ReactNode {
  const { update, selectTool, reveal } = useProjectActions();
  const { rule, why, howToFix, tools, places } = finding;
  const subject = toolId ?? (tools.length === 1 ? tools[0] : undefined);
  const place = places[Math.max(tools.indexOf(toolId ?? ""), 0)];

  function turnOff(toolId?: string): void {
    update((project) => ({ ...project, lintOff: [...project.lintOff, { rule, toolId }] }), {
      label: `turning off ${rule}`,
    });
  }

  function link(label: string, go: () => void): ReactNode {
    const onClick = (): void => {
      go();
      onLeave?.();
    };
    return (
      <button key={label} type="button" className="link font-mono" onClick={onClick}>
        {label}
      </button>
    );
  }

  return (
    <div className="flex flex-col gap-1.5 pr-2.5 pb-2.5 pl-8 text-muted text-xs">
      <p>
        <b className="font-medium text-ink">Why it matters.</b> <InlineCode text={why} />
      </p>
      <p>
        <b className="font-medium text-ink">How to fix it.</b> <InlineCode text={howToFix} />
      </p>
      <div className="flex flex-wrap gap-x-3">
        {tools
          .filter((id) => id !== toolId)
          .slice(0, LINKED_TOOLS)
          .map((id) => link(id, () => selectTool(id, "describe")))}
        {place && link(placeLabel(place), () => reveal(place))}
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        <code className="mr-auto font-mono text-faint">{rule}</code>
        {subject && (
          <Button size="sm" onClick={() => turnOff(subject)}>
            Turn off for this tool
          </Button>
        )}
        <Button size="sm" onClick={() => turnOff()}>
          Turn off for the project
        </Button>
      </div>
    </div>
  );
}

function FindingItem({ finding, ...context }: Context & { finding: CheckedFinding }): ReactNode {
  const { addEdits } = useProjectActions();
  // While it is checking, a fix may have been worked out for older text.
  const analyzing = useProject((state) => state.analyzing);
  const [open, setOpen] = useState(false);
  const { severity, message, fix, otherFixes = [], check } = finding;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        className="group flex w-full gap-2 rounded-md px-2.5 py-2 text-left"
        onClick={() => setOpen(!open)}
      >
        <SeverityIcon severity={severity} className="mt-0.75" />
        <span className="wrap-anywhere grow">
          <InlineCode text={message} />
        </span>
        <ChevronDown className="mt-0.75 text-faint transition-transform group-hover:text-ink group-aria-expanded:rotate-180" />
      </button>
      {check && <CheckLine {...check} />}
      {fix && (
        <div className="pr-2.5 pb-2.5 pl-8">
          <FixButtons
            fixes={[fix, ...otherFixes]}
            disabled={analyzing}
            onApply={({ edits }) => addEdits(edits, { label: "the fix" })}
          />
        </div>
      )}
      {finding.guard === "shortlist" && <ShortlistOffer />}
      {open && <FindingDetails finding={finding} {...context} />}
    </li>
  );
}

export function FindingList({
  findings,
  label,
  firstCount = PAGE,
  ...context
}: Context & { findings: CheckedFinding[]; label: string; firstCount?: number }): ReactNode {
  return (
    <ShowMoreList label={label} firstCount={firstCount}>
      {findings.map((finding) => (
        <FindingItem
          key={`${finding.rule} ${finding.tools} ${finding.message}`}
          finding={finding}
          {...context}
        />
      ))}
    </ShowMoreList>
  );
}
