import clsx from "clsx";
import type { ReactNode } from "react";
import type { Json } from "@/lib/domain/json";
import { Button } from "./button";
import { CopyButton } from "./copy-button";
import { download } from "./download";

/** More would make the page slow; the whole text can still be copied and downloaded. */
const SHOWN_CHARACTERS = 50_000;
const JSON_TOKEN = /("(?:[^"\\\n]|\\.)*"?)(\s*:)?|-?\d[\d.eE+-]*|\b(?:true|false|null)\b/g;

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

type Props = {
  /** Names the block for screen readers. */
  label?: string;
  /** Bound its height with `max-h-*`. */
  className?: string;
} & ({ value: Json } | { text: string; language?: "json" | "text" });

/** Give `value` for indented, coloured JSON, or `text` to show it as it is. */
export function CodeBlock({ label = "Code", className, ...content }: Props): ReactNode {
  const text = "value" in content ? JSON.stringify(content.value, null, 2) : content.text;
  const isJson = "value" in content || content.language === "json";
  const shown = text.slice(0, SHOWN_CHARACTERS);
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
        {isJson ? colouredJson(shown) : shown}
      </pre>
      <CopyButton
        text={text}
        className="absolute top-1 right-1 bg-canvas opacity-0 pointer-coarse:opacity-100 focus-visible:opacity-100 group-hover/code:opacity-100"
      />
      {shown.length < text.length && (
        <div className="flex items-center justify-between gap-2 border-t py-1 pr-1 pl-2.5 text-muted text-xs">
          The first {shown.length.toLocaleString("en")} of {text.length.toLocaleString("en")}{" "}
          characters
          <Button size="sm" onClick={() => download(`${label}.${isJson ? "json" : "txt"}`, text)}>
            Download all
          </Button>
        </div>
      )}
    </figure>
  );
}
