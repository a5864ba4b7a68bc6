/** The id of a tool whose name is already used by an earlier source. */
export function qualifiedId(key: string, sourceId: string): string {
  return `${key}@${sourceId}`;
}

/** A tool's id within its own source. */
export function keyInSource(id: string, sourceId: string): string {
  const suffix = qualifiedId("", sourceId);
  return id.endsWith(suffix) ? id.slice(0, -suffix.length) : id;
}
