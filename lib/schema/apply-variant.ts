import type { Conflict, Edit, EditOf } from "@/lib/domain/edit";
import type { RunSetup } from "@/lib/domain/run";
import { applyEdits } from "./edits";

/** All that a variant can change. */
export type Editable = Pick<RunSetup, "tools" | "system" | "model" | "guards">;

/** Many agents write the date or the time into their prompt, so digits do not count. */
export function isSamePrompt(a: string, b: string): boolean {
  return a.replace(/[\d\s]+/g, "") === b.replace(/[\d\s]+/g, "");
}

export function findEdit<Kind extends Edit["kind"]>(
  edits: Edit[],
  kind: Kind,
): EditOf<Kind> | undefined {
  return edits.findLast((edit): edit is EditOf<Kind> => edit.kind === kind);
}

/** The system prompt after the edits. An edit that was made from another prompt is a conflict. */
export function editedSystem(
  system: string,
  edits: Edit[],
): { system: string; conflicts: Conflict[] } {
  const edit = findEdit(edits, "system");
  if (!edit) return { system, conflicts: [] };
  if (isSamePrompt(system, edit.was) || system === edit.text) {
    return { system: edit.text, conflicts: [] };
  }
  return {
    system,
    conflicts: [{ edit, message: "The system prompt has changed since this edit." }],
  };
}

/** Lays a variant's edits, of every kind, over an agent. Whatever runs or exports a variant starts here. */
export function applyVariant(agent: Editable, edits: Edit[]): Editable & { conflicts: Conflict[] } {
  const { model, guards } = agent;
  const { tools, conflicts } = applyEdits(agent.tools, edits);
  const prompt = editedSystem(agent.system, edits);
  const shortlist = findEdit(edits, "shortlist");
  return {
    tools,
    system: prompt.system,
    model: findEdit(edits, "strict") ? { ...model, strict: true } : model,
    guards: shortlist
      ? {
          ...guards,
          // By words alone, as the code that a patch gives for it ranks.
          shortlist: { on: true, tools: shortlist.count, questions: shortlist.questions ?? {} },
        }
      : guards,
    conflicts: [...conflicts, ...prompt.conflicts],
  };
}

/**
 * A variant's edits as they stand to a recorded agent. If the project's own system prompt is no longer the one
 * that the agent sends, that is an edit too. It stays with the prompt that it was made from, as in `earlier`,
 * even if another agent's is captured later.
 */
export function editsOverAgent(
  { sources, system }: Pick<RunSetup, "sources" | "system">,
  edits: Edit[],
  earlier: Edit[] = [],
): Edit[] {
  const sent = sources.find(({ captured }) => captured)?.captured?.system;
  if (sent === undefined || sent === system) return edits;
  const { system: text } = editedSystem(system, edits);
  const before = findEdit(earlier, "system");
  const was = before?.text === text ? before.was : sent;
  return [...edits.filter(({ kind }) => kind !== "system"), { kind: "system", was, text }];
}
