import type { ReactNode } from "react";

/** One bar, whose width is the fraction `share` of its container. Show the number beside it, because screen readers skip the bar. */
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
