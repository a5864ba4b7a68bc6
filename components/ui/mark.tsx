import type { ReactNode } from "react";

/** The logo: a blade on a whetstone. */
export function Mark(): ReactNode {
  return (
    <svg viewBox="0 0 20 20" aria-hidden="true" className="size-5 shrink-0">
      <rect width="20" height="20" rx="5" fill="#1f1e1b" stroke="#fff3" />
      <path d="M4 11.5 16 4.5c-.6 4-3.6 7-8 7z" fill="#fff" />
      <rect x="4" y="13" width="12" height="2.5" rx="1" fill="#8fb0ff" />
    </svg>
  );
}
