const LAUNCHERS = /^(node|npx|bunx?|deno|tsx|python[\d.]*|uvx?|pipx|docker|podman|run|exec|env)$/i;
/** Names of files and folders that any project has. */
const GENERIC = /^(index|main|__main__|server|app|cli|run|start|dist|build|out|lib|src|bin|\.+)$/i;

/** A name for the server that this command starts: its package, or the folder of its script. */
export function serverNameOf(command: string, args: string[]): string {
  const words = [command, ...args].filter((word) => !/^-|=/.test(word));
  const program =
    words.find((word) => /mcp|server/i.test(word)) ??
    words.find((word) => !LAUNCHERS.test(word.split(/[\\/]/).at(-1) ?? "")) ??
    command;
  const parts = program
    .replace(/\.([cm]?[jt]s|py|exe|jar)$|(?<=.)@[^/]*$/, "")
    .split(/[\\/]/)
    .filter(Boolean);
  return parts.findLast((part) => !GENERIC.test(part)) ?? "server";
}
