import { z } from "zod";
import type { SecretEntry } from "@/lib/domain/outside";
import type { KeyStore } from "@/lib/store/key-store";
import { checkInput } from "../check-input";
import type { Sealer } from "../keys/sealer";
import type { Secret } from "./create-outside";

/** Tools' secrets lie among the providers' keys, each under `NAME scope` where a key has its origin. */
const ROW = /^(\w+) (.+)$/s;
const rowOf = ({ name, scope }: SecretEntry): string => `${name} ${scope}`;

export const isSecretRow = (origin: string): boolean => ROW.test(origin);

const Given = z.object({
  scope: z.string().min(1).max(2_000),
  name: z.string().regex(/^\w{1,200}$/, "Use letters, digits and underscores"),
  value: z.string().trim().min(1).max(65_536),
});

export type SecretStore = {
  all: () => Promise<Secret[]>;
  set: (secret: Secret) => Promise<void>;
  remove: (entry: SecretEntry) => Promise<void>;
};

export function createSecretStore(store: KeyStore, sealer: Sealer): SecretStore {
  return {
    all: async () =>
      (await store.list()).flatMap(({ origin: row, sealed }) => {
        const [, name, scope] = row.match(ROW) ?? [];
        const value = name && sealer.open(sealed, row);
        return name && scope && value ? [{ name, scope, value }] : [];
      }),
    async set(given) {
      const secret = checkInput(Given, given, "The secret");
      await store.set(rowOf(secret), sealer.seal(secret.value, rowOf(secret)));
    },
    remove: (entry) => store.remove(rowOf(entry)),
  };
}
