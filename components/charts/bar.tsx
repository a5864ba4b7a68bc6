import type { ReactNode } from "react";

/** One bar, `share` of its container wide. Put its figure beside it: it says nothing to a screen reader. */
export function Bar({ share, colour }: { share: number; colour: string }): ReactNode {
  return (
    <span aria-hidden className="block h-2 grow">
      {share > 0 && (
        <span
          className="block h-full min-w-0.5 rounded-sm"
          style={{ width: `${Math.min(share, 1) * 100}%`, background: colour }}
        />
      )}
    </span>
  );
}
