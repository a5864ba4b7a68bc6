import { useSearchParams } from "next/navigation";

/** A parameter that is given as `undefined` is removed. */
export type QueryChanges = Record<string, string | number | undefined>;

export function setUrlState(changes: QueryChanges): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  // Even a write of the same address would cancel a navigation that is under way.
  if (url.href !== location.href) history.replaceState(null, "", url);
}

/** State that is kept in the URL, so that every view can be linked to. Setting it sends no request. */
export function useUrlState(): [Pick<URLSearchParams, "get">, typeof setUrlState] {
  return [useSearchParams(), setUrlState];
}
