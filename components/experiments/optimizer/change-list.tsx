import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Disclosure } from "@/components/ui/disclosure";
import { InlineCode } from "@/components/ui/inline-code";
import { TextChange } from "@/components/ui/text-change";
import type { Edit } from "@/lib/domain/edit";
import type { Change } from "@/lib/domain/optimization";
import { describeEdit } from "@/lib/schema/edit-text";

export function EditList({ edits }: { edits: Edit[] }): ReactNode {
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      {edits.map((edit, at) => (
        <li key={at} className="whitespace-pre-line">
          <p className="wrap-anywhere px-3 py-1.5 text-muted text-xs">
            <InlineCode text={describeEdit(edit)} />
          </p>
          {"was" in edit && <TextChange was={edit.was} text={edit.text} />}
        </li>
      ))}
    </ul>
  );
}

function Questions({
  label,
  tone,
  questions,
}: {
  label: string;
  tone: string;
  questions: string[];
}): ReactNode {
  return questions.map((question, at) => (
    <li key={at} className="truncate" title={question}>
      <span className={tone}>{label}:</span> {question}
    </li>
  ));
}

type Props = {
  changes: Change[];
  /** Left out while the search runs, when there is nothing to choose yet. */
  ticks?: { has: (change: Change) => boolean; set: (change: Change, isTicked: boolean) => void };
};

export function ChangeList({ changes, ticks }: Props): ReactNode {
  return (
    <ul className="divide-y rounded-lg border">
      {changes.map((change, at) => {
        const { title, cause, fixed, broke, closer, risk, addedTokens, edits } = change;
        const name = (
          <span className="wrap-anywhere font-medium">
            <InlineCode text={title} />
          </span>
        );
        return (
          <li key={at} className="flex flex-col gap-1 px-3 py-2.5">
            <div className="flex flex-wrap items-baseline justify-between gap-x-4">
              {ticks ? (
                <Checkbox
                  label={name}
                  checked={ticks.has(change)}
                  onChange={(isTicked) => ticks.set(change, isTicked)}
                />
              ) : (
                name
              )}
              <p className="text-muted text-xs tabular-nums max-sm:pl-5.5">
                <span className="text-success">fixed {fixed.length}</span> ·{" "}
                <span className={broke.length > 0 ? "text-failure" : undefined}>
                  broke {broke.length}
                </span>
                {closer > 0 && ` · right tool in ${closer} more`}
                {addedTokens > 0 && ` · +${addedTokens} tokens`}
              </p>
            </div>
            <div className={ticks && "pl-5.5"}>
              <p className="wrap-anywhere text-muted">
                <InlineCode text={cause} />
              </p>
              {risk && (
                <p className="wrap-anywhere text-wait">
                  <InlineCode text={risk} />
                </p>
              )}
              <Disclosure summary="Edits and cases" className="-ml-1">
                <EditList edits={edits} />
                <ul className="pt-2 text-muted text-xs leading-5">
                  <Questions label="Broke" tone="text-failure" questions={broke} />
                  <Questions label="Fixed" tone="text-success" questions={fixed} />
                </ul>
              </Disclosure>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
