export function compareUrl(projectId: string, a: string, b: string): string {
  return `/p/${projectId}/compare?${new URLSearchParams({ a, b })}`;
}
