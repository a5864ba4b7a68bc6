import type { Finding } from "@/lib/domain/finding";
import type { Problem } from "@/lib/domain/source";
import { groupBy } from "@/lib/utils/collections";
import { code, listed } from "@/lib/utils/phrases";

export const LOAD_RULE = "load";

const OURS = {
  why: "This may be a limit of Whetstone, and no fault of your code. What did not load was not checked.",
  howToFix: "Add `--native`, to load it in Node with your packages.",
};
const THEIRS = {
  why: "A tool that does not load is neither checked nor offered to the model.",
  howToFix: "Correct the source at that line.",
};

/** One finding for each cause. A limit of ours is only a note. */
export function loadFindings(problems: Problem[]): Finding[] {
  const causeOf = ({ tool, message }: Problem): string =>
    tool === undefined
      ? message
      : message.replace(/^The ([\w ]+?) of (`[^`]*`)/, (whole, part: string, name: string) =>
          name === code(tool) ? `Its ${part}` : whole,
        );
  const causes = groupBy(problems, (one) => `${one.severity} ${one.isOurLimit} ${causeOf(one)}`);
  return [...causes.values()].flatMap((same) =>
    same.slice(0, 1).map((first): Finding => {
      const tools = [...new Set(same.flatMap(({ tool }) => tool ?? []))];
      return {
        rule: LOAD_RULE,
        severity: first.isOurLimit ? "note" : first.severity,
        tools,
        subjects: tools.length > 0 ? undefined : [first.message],
        message: tools.length > 0 ? `${listed(tools.map(code))}: ${causeOf(first)}` : first.message,
        places: same.map(({ place }) => place),
        ...(first.isOurLimit ? OURS : THEIRS),
      };
    }),
  );
}
