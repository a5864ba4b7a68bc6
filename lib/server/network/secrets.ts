import { z } from "zod";
import type { SecretEntry } from "@/lib/domain/network-access";
import { isOrdinarySetting } from "@/lib/domain/secrets/credentials";
import type { KeyStore } from "@/lib/store/key-store";
import { checkInput } from "../check-input";
import type { Sealer } from "../keys/sealer";

/**
 * Tool secrets share a table with provider keys. Their `origin` column holds `NAME scope`, or
 * `public:NAME scope` for a value that is not secret but is still used through `${NAME}`.
 */
const ROW = /^(public:)?(\w+) (.+)$/s;
export type Secret = SecretEntry & { value: string; isPublic?: boolean };

const rowOf = ({ name, scope }: SecretEntry): string => `${name} ${scope}`;

/** The values that masking hides. */
export function valuesToHide(secrets: Secret[]): string[] {
  return secrets
    .filter(({ name, value, isPublic }) => !isPublic && !isOrdinarySetting(name, value))
    .map(({ value }) => value);
}

export const isSecretRow = (origin: string): boolean => ROW.test(origin);

const Given = z.object({
  scope: z.string().min(1).max(2_000),
  name: z.string().regex(/^\w{1,200}$/, "Use letters, digits and underscores"),
  value: z.string().trim().min(1).max(65_536),
});

export type SecretStore = {
  all: () => Promise<Secret[]>;
  set: (secret: Secret) => Promise<void>;
  /** Marks a value as not secret. It is still filled in, but is no longer listed or masked. */
  makePublic: (secret: Secret) => Promise<void>;
  remove: (entry: SecretEntry) => Promise<void>;
};

export function createSecretStore(store: KeyStore, sealer: Sealer): SecretStore {
  return {
    all: async () =>
      (await store.list()).flatMap(({ origin: row, sealed }) => {
        const [, mark, name, scope] = row.match(ROW) ?? [];
        const value = name && sealer.open(sealed, row);
        return name && scope && value
          ? [{ name, scope, value, ...(mark && { isPublic: true }) }]
          : [];
      }),
    async set(given) {
      const secret = checkInput(Given, given, "The secret");
      await store.set(rowOf(secret), sealer.seal(secret.value, rowOf(secret)));
      await store.remove(`public:${rowOf(secret)}`);
    },
    async makePublic(secret) {
      const row = `public:${rowOf(secret)}`;
      await store.set(row, sealer.seal(secret.value, row));
      await store.remove(rowOf(secret));
    },
    remove: (entry) => store.remove(rowOf(entry)),
  };
}
