"use client";

import { type ReactNode, useSyncExternalStore } from "react";

const never = (): (() => void) => () => {};

function format(at: number): string {
  const thisYear = new Date(at).getFullYear() === new Date().getFullYear();
  return new Date(at).toLocaleString(undefined, {
    year: thisYear ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

/** In the reader's own time zone and language, which the server does not know. */
export function LocalTime({ at }: { at: number }): ReactNode {
  const text = useSyncExternalStore(
    never,
    () => format(at),
    () => "",
  );
  return <time dateTime={new Date(at).toISOString()}>{text}</time>;
}
