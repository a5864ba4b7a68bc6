import { useSearchParams } from "next/navigation";

/** A parameter that is given as `undefined` is removed. */
export type QueryChanges = Record<string, string | number | undefined>;

export function setUrlState(changes: QueryChanges): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  history.replaceState(null, "", url);
}

/** State that lives in the address, so that every view has its own. Setting it asks no server. */
export function useUrlState(): [Pick<URLSearchParams, "get">, typeof setUrlState] {
  return [useSearchParams(), setUrlState];
}
