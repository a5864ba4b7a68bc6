import type { ReactNode } from "react";
import { withActiveEdits } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { NumberField } from "@/components/ui/number-input";
import { Switch } from "@/components/ui/switch";
import { TextareaField } from "@/components/ui/text-field";
import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import { activeVariant } from "@/lib/domain/new-project";
import { findEdit } from "@/lib/schema/apply-variant";
import { groupByEach } from "@/lib/utils/collections";
import { plural } from "@/lib/utils/phrases";
import { Was } from "../describe/was";
import { ToolOrder } from "./tool-order";

const FIRST_COUNT = 4;

function questionsOf(cases: Case[]): Record<string, string[]> {
  const byTool = groupByEach(cases, ({ expect }) => [...new Set(expect.map(({ tool }) => tool))]);
  return Object.fromEntries(
    [...byTool].map(([id, some]) => [id, some.map(({ prompt }) => prompt)]),
  );
}

/** The edits of a variant that belong to no single tool. */
export default function AgentEditsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const project = useProject((state) => state.project);
  const { update } = useProjectActions();
  const { name, edits } = activeVariant(project);
  const system = findEdit(edits, "system");
  const order = findEdit(edits, "order");
  const shortlist = findEdit(edits, "shortlist");
  const cases = project.cases.filter(({ tools, expect }) => !tools && expect.length > 0);

  function set(kind: Edit["kind"], edit: Edit | undefined, label: string): void {
    const replace = (all: Edit[]): Edit[] => [
      ...all.filter((one) => one.kind !== kind),
      ...(edit ? [edit] : []),
    ];
    update((current) => withActiveEdits(current, replace), { label, typing: kind === "system" });
  }
  const setShortlist = (edit: Edit | undefined): void => set("shortlist", edit, "the shortlist");

  return (
    <Dialog
      title="Prompt, order and settings"
      description={`These are edits of “${name}”, so an experiment can compare them.`}
      onClose={onClose}
    >
      <div className="flex flex-col gap-4">
        <div className="flex flex-col gap-1">
          <TextareaField
            label="System prompt"
            className="max-h-48 min-h-16"
            value={system?.text ?? project.system}
            onChange={(text) =>
              set(
                "system",
                text === project.system ? undefined : { kind: "system", was: project.system, text },
                "the edit of the system prompt",
              )
            }
          />
          {system && <Was edit={system} text={system.was} subject="the system prompt" />}
        </div>
        <div>
          <Switch
            label="Strict mode"
            checked={findEdit(edits, "strict") !== undefined}
            onChange={(on) => set("strict", on ? { kind: "strict" } : undefined, "strict mode")}
          />
          <p className="pl-9 text-faint text-xs">
            A provider that supports it holds each call to its schema.
          </p>
        </div>
        <div>
          <Switch
            label="Shortlist"
            checked={shortlist !== undefined}
            onChange={(on) =>
              setShortlist(on ? { kind: "shortlist", count: FIRST_COUNT } : undefined)
            }
          />
          <div className="flex flex-col gap-2 pl-9">
            <p className="text-faint text-xs">
              Sends only the tools that match the question. Apply to source gives the code for both
              settings.
            </p>
            {shortlist && (
              <NumberField
                inline
                label="Tools to send"
                className="w-20!"
                min={1}
                value={shortlist.count}
                onChange={(count) => count && setShortlist({ ...shortlist, count })}
              />
            )}
            {shortlist && (cases.length > 0 || shortlist.questions) && (
              <Checkbox
                label={`Learn from the questions of ${plural(cases.length, "case")}`}
                checked={shortlist.questions !== undefined}
                onChange={(on) =>
                  setShortlist({
                    kind: "shortlist",
                    count: shortlist.count,
                    ...(on && { questions: questionsOf(cases) }),
                  })
                }
              />
            )}
          </div>
        </div>
        <Disclosure summary="Order of tools" defaultOpen={order !== undefined}>
          <ToolOrder onChange={(edit) => set("order", edit, "the new order")} />
          {order && <Was edit={order} text="as in the source" subject="the order" />}
        </Disclosure>
      </div>
    </Dialog>
  );
}
