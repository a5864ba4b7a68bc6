import clsx from "clsx";
import { type ReactNode, useMemo } from "react";
import { download } from "@/components/browser/download";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import type { Json } from "@/lib/domain/json";
import { stringifyJson } from "@/lib/utils/json";
import { type JsonPreview, previewJson } from "./preview-json";

/** More would make the page slow; the whole text can still be copied and downloaded. */
const BUDGET = { characters: 50_000, nodes: 3_000 };
const JSON_TOKEN =
  /("(?:[^"\\\n]|\\.)*"?)(\s*:)?|(?<!… [\d,]*)-?\d[\d.eE+-]*|\b(?:true|false|null)\b/g;

function colouredJson(text: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
    parts.push(
      text.slice(end, index),
      <span key={index} className={colon ? "text-ink" : string ? "text-tool" : "text-model"}>
        {token}
      </span>,
    );
    end = index + token.length;
  }
  return [...parts, text.slice(end)];
}

function previewText(text: string): JsonPreview {
  return { text: text.slice(0, BUDGET.characters), complete: text.length <= BUDGET.characters };
}

type Props = {
  /** Names the block for screen readers. */
  label?: string;
  /** Bound its height with `max-h-*`. */
  className?: string;
} & ({ value: Json } | { text: string; language?: "json" | "text" });

/** Give `value` for indented, coloured JSON, or `text` to show it as it is. */
export function CodeBlock({ label = "Code", className, ...content }: Props): ReactNode {
  const value = "value" in content ? content.value : content.text;
  const isText = "text" in content;
  const isJson = !isText || content.language === "json";
  const whole = (): string => (isText ? String(value) : stringifyJson(value, 2));
  const { shown, complete } = useMemo(() => {
    const { text, complete } = isText ? previewText(String(value)) : previewJson(value, BUDGET);
    return { shown: isJson ? colouredJson(text) : text, complete };
  }, [value, isText, isJson]);
  const fileName = /\.\w+$/.test(label) ? label : `${label}.${isJson ? "json" : "txt"}`;
  return (
    <figure
      aria-label={label}
      className={clsx(
        "group/code relative flex min-w-0 flex-col rounded-md border bg-canvas",
        className,
      )}
    >
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className={clsx(
          "wrap-anywhere min-h-0 overflow-auto whitespace-pre-wrap rounded-md px-2.5 py-2 font-mono text-xs",
          isJson && "text-faint",
        )}
      >
        {shown}
      </pre>
      <CopyButton
        text={whole}
        className="absolute top-1 right-1 bg-canvas opacity-0 pointer-coarse:opacity-100 focus-visible:opacity-100 group-hover/code:opacity-100"
      />
      {!complete && (
        <div className="flex items-center justify-between gap-2 border-t py-1 pr-1 pl-2.5 text-muted text-xs">
          Too large to show whole
          <Button size="sm" onClick={() => download(fileName, whole())}>
            Download all
          </Button>
        </div>
      )}
    </figure>
  );
}
