/** A tool's id where an earlier source already has one of its name. */
export function qualifiedId(key: string, sourceId: string): string {
  return `${key}@${sourceId}`;
}

/** The key under which its own source knows a tool. */
export function keyInSource(id: string, sourceId: string): string {
  const suffix = qualifiedId("", sourceId);
  return id.endsWith(suffix) ? id.slice(0, -suffix.length) : id;
}
