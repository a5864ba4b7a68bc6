import type { Secret, SecretStore } from "./secrets";

/** Stores the secrets that `move` finds, choosing names that do not overwrite a stored secret. */
export async function keepSecrets<Moved extends { secrets: Secret[] }>(
  store: Pick<SecretStore, "all" | "set">,
  move: (taken: string[]) => Moved,
): Promise<Moved> {
  const taken: string[] = [];
  let moved = move(taken);
  if (moved.secrets.length === 0) return moved;
  const stored = await store.all();
  const clashes = ({ name, scope, value }: Secret): boolean =>
    stored.some((old) => old.name === name && old.scope === scope && old.value !== value);
  for (let clash = moved.secrets.find(clashes); clash; clash = moved.secrets.find(clashes)) {
    taken.push(clash.name);
    moved = move(taken);
  }
  for (const secret of moved.secrets) await store.set(secret);
  return moved;
}
