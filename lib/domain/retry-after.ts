/** The wait that a reply asks for. `Retry-After` is seconds or a date. */
export function retryAfterMs(headers: Pick<Headers, "get"> | undefined): number | undefined {
  const after = headers?.get("retry-after") || "none";
  const wait = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}
