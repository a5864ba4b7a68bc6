import type { Edit } from "@/lib/domain/edit";
import { groupBy } from "@/lib/utils/collections";
import { agree, named } from "@/lib/utils/phrases";
import { type Convention, conventionOf, formatName } from "../conventions";
import { groupsSharingKey } from "../groups";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";

export const nameConvention: LintRule = {
  id: "name-convention",
  harm: "waste",
  why: "A model may rewrite the name in the style of the other names, and so call a tool that does not exist.",
  howToFix: "Rename them to the convention that most names follow.",
  check({ tools }) {
    const taken = new Set(tools.map(({ name }) => name));
    const styled = tools.filter(({ name }) => conventionOf(name));
    // Each source has its own author, who cannot be asked to follow another's style.
    return groupsSharingKey(styled, ({ place }) => [place.sourceId]).flatMap(
      (group): RuleReport[] => {
        const usual = commonestConvention(group);
        const odd = group.filter(({ name }) => conventionOf(name) !== usual);
        if (!usual || odd.length === 0) return [];
        const edits = odd.flatMap((tool): Edit[] => {
          const name = formatName(wordsWithDigits(tool), usual);
          if (taken.has(name)) return [];
          taken.add(name);
          return [{ kind: "rename", toolId: tool.id, name }];
        });
        return [
          {
            severity: "note",
            tools: odd,
            message: `${named(odd)} ${agree(odd, "is", "are")} not in ${usual}, as the other names are.`,
            fix: edits.length > 0 ? { label: `Rename to ${usual}`, edits } : undefined,
          },
        ];
      },
    );
  },
};

function commonestConvention(tools: LintTool[]): Convention | undefined {
  const groups = [...groupBy(tools, ({ name }) => conventionOf(name))];
  return groups.sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** `listS3Buckets` becomes `list_s3_buckets`, not `list_s_3_buckets`. */
function wordsWithDigits({ words }: LintTool): string[] {
  return words
    .join(" ")
    .replace(/ (?=\d)/g, "")
    .split(" ");
}
