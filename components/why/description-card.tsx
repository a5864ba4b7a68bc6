import clsx from "clsx";
import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/input";
import type { Cause, Explanation } from "@/lib/domain/why";

export const FOR_MARK = "bg-accent-soft";
export const AGAINST_MARK = "bg-wait-soft";

export function MarkedSentence({ text, words }: Cause): ReactNode {
  if (!words) return text;
  return (
    <>
      {text.slice(0, words.start)}
      <b className="font-semibold underline decoration-2 decoration-accent underline-offset-2">
        {words.text}
      </b>
      {text.slice(words.start + words.text.length)}
    </>
  );
}

type Props = {
  tool: Explanation["tools"][number];
  explanation: Explanation;
  /** The description as the user is editing it. */
  draft?: string;
  onDraft: (text: string) => void;
};

function marked({ tool, explanation: { causes, against } }: Props): ReactNode[] {
  const own = [...causes, ...against]
    .filter((cause) => cause.tool === tool.name && cause.kind === "sentence" && !cause.parameter)
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  let end = 0;
  const parts = own.flatMap((cause) => {
    const { start = 0, text } = cause;
    const before = tool.description.slice(end, start);
    end = start + text.length;
    const tone = causes.includes(cause) ? FOR_MARK : AGAINST_MARK;
    return [
      before,
      <mark key={start} className={clsx("rounded-sm py-0.5 text-ink", tone)}>
        <MarkedSentence {...cause} />
      </mark>,
    ];
  });
  return [...parts, tool.description.slice(end)];
}

/** A description with the sentences that mattered marked, which turns into a box to try others in. */
export function DescriptionCard(props: Props): ReactNode {
  const { tool, draft, onDraft } = props;
  return (
    <section aria-label={tool.name} className="min-w-0 rounded-lg border p-2.5">
      <div className="mb-1 flex h-6 items-center justify-between gap-2">
        <h3 className="truncate font-medium font-mono text-xs">{tool.name}</h3>
        {draft === undefined && (
          <Button size="sm" variant="ghost" onClick={() => onDraft(tool.description)}>
            <Pencil /> Try other words
          </Button>
        )}
      </div>
      {draft === undefined ? (
        <p className="wrap-anywhere max-h-48 overflow-auto whitespace-pre-wrap text-muted">
          {tool.description ? marked(props) : "(no description)"}
        </p>
      ) : (
        <Textarea
          autoFocus
          aria-label={`Description of ${tool.name}`}
          className="max-h-48 min-h-16"
          value={draft}
          onChange={({ target }) => onDraft(target.value)}
        />
      )}
    </section>
  );
}
