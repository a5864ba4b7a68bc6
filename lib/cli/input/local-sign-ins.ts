import { existsSync } from "node:fs";
import { isSignInEntry } from "@/lib/domain/mcp-sign-in";
import { readEnvironment, readLocalConfig } from "@/lib/server/config";
import { createSealer } from "@/lib/server/keys/sealer";
import { createSecretStore, type SecretStore } from "@/lib/server/network/secrets";
import type { SignInStore } from "@/lib/server/network/sign-ins";

let opening: Promise<SecretStore> | undefined;

async function openStore(): Promise<SecretStore> {
  const { openDatabase } = await import("@/lib/store/database/database");
  const { createKeyStore } = await import("@/lib/store/key-store");
  const { dataDir } = readLocalConfig();
  const store = createKeyStore(await openDatabase(dataDir));
  const secretKey = readEnvironment().WHETSTONE_SECRET_KEY?.trim() || undefined;
  return createSecretStore(store, createSealer({ dataDir, secretKey }));
}

const open = (): Promise<SecretStore> => (opening ??= openStore());

/** The sign-ins in the data folder, which the web app shares. A command reads no other secret from there. */
export const localSignIns: SignInStore = {
  async all() {
    if (!existsSync(readLocalConfig().dataDir)) return [];
    return (await (await open()).all()).filter((secret) => isSignInEntry(secret));
  },
  set: async (secret) => (await open()).set(secret),
  remove: async (entry) => (await open()).remove(entry),
};
