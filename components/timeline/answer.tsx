import { lazy, memo, type ReactNode, Suspense, useDeferredValue } from "react";
import { CodeBlock } from "@/components/code/code-block";

const Markdown = memo(lazy(() => import("./markdown")));

/** For a longer text, parsing on every delta would freeze the page. */
const MOST_MARKDOWN = 50_000;
/** Up to this length, parsing takes less than a frame, and deferring it would only delay the words. */
const QUICK_MARKDOWN = 10_000;

/** Mounted while it is still empty, so that the parser has loaded when the first words come. */
export function Answer({ text }: { text: string }): ReactNode {
  const settled = useDeferredValue(text.length > QUICK_MARKDOWN ? text : undefined);
  return (
    <section aria-label="Answer" hidden={!text} className="wrap-anywhere px-0.5">
      {text.length > MOST_MARKDOWN ? (
        <CodeBlock label="Answer" text={text} className="max-h-96" />
      ) : (
        <Suspense fallback={<p className="whitespace-pre-line">{text}</p>}>
          <Markdown text={settled ?? text} />
        </Suspense>
      )}
    </section>
  );
}
