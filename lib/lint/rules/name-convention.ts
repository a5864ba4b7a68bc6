import type { Edit } from "@/lib/domain/edit";
import { agree, named } from "@/lib/utils/phrases";
import { type Convention, conventionOf, spell } from "../conventions";
import { groupsBy } from "../groups";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";

export const nameConvention: Rule = {
  id: "name-convention",
  why: "A model respells the odd name in the style of the rest, and so calls a tool that does not exist.",
  howToFix: "Rename the odd ones to the convention that most names follow.",
  check({ tools }) {
    const taken = new Set(tools.map(({ name }) => name));
    const styled = tools.filter(({ name }) => conventionOf(name));
    // Each source has its own author, who cannot be asked to follow another's style.
    return groupsBy(styled, ({ place }) => [place.sourceId]).flatMap((group): Report[] => {
      const usual = usualConvention(group);
      const odd = group.filter(({ name }) => conventionOf(name) !== usual);
      if (!usual || odd.length === 0) return [];
      const edits = odd.flatMap((tool): Edit[] => {
        const name = spell(wordsWithDigits(tool), usual);
        if (taken.has(name)) return [];
        taken.add(name);
        return [{ kind: "rename", toolId: tool.id, name }];
      });
      return [
        {
          severity: odd.length <= group.length / 4 ? "warning" : "note",
          tools: odd,
          message: `${named(odd)} ${agree(odd, "is", "are")} not in ${usual}, as the other names are.`,
          fix: edits.length > 0 ? { label: `Rename to ${usual}`, edits } : undefined,
        },
      ];
    });
  },
};

function usualConvention(tools: Tool[]): Convention | undefined {
  const counts = new Map<Convention | undefined, number>();
  for (const { name } of tools) {
    const convention = conventionOf(name);
    counts.set(convention, (counts.get(convention) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** `listS3Buckets` becomes `list_s3_buckets`, not `list_s_3_buckets`. */
function wordsWithDigits({ words }: Tool): string[] {
  return words
    .join(" ")
    .replace(/ (?=\d)/g, "")
    .split(" ");
}
