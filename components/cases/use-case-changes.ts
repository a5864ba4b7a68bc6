import { useProject } from "@/components/project/store";
import type { Case } from "@/lib/domain/case";
import { plural } from "@/lib/utils/phrases";

type CaseChanges = Record<"add" | "remove", (cases: Case[]) => void> & {
  replace: (changed: Case) => void;
};

/** Each saves itself, and can be undone. */
export function useCaseChanges(): CaseChanges {
  const update = useProject((state) => state.update);
  function change(label: string, changed: (cases: Case[]) => Case[]): void {
    update((project) => ({ ...project, cases: changed(project.cases) }), { label });
  }
  return {
    add: (added) => change(`adding ${plural(added.length, "case")}`, (all) => [...all, ...added]),
    replace: (changed) =>
      change("the edit of a case", (all) =>
        all.map((each) => (each.id === changed.id ? changed : each)),
      ),
    remove: (removed) => {
      const gone = new Set(removed);
      change(`deleting ${plural(gone.size, "case")}`, (all) =>
        all.filter((each) => !gone.has(each)),
      );
    },
  };
}
