import type { ModelSettings } from "@/lib/domain/model";
import type { KeyEntry } from "@/lib/domain/outside";
import type { KeyStore } from "@/lib/store/key-store";
import { InputError } from "@/lib/utils/errors";
import { type Config, requireOrigin } from "../config";
import { createSecretStore, isSecretRow, type SecretStore } from "../outside/secrets";
import { type BoundKey, environmentKeys, keyFor } from "./environment-keys";
import { createSealer } from "./sealer";

/** What app/ may do with keys, none of which gives one out. */
export type Keys = {
  list: () => Promise<KeyEntry[]>;
  set: (origin: string, key: string) => Promise<void>;
  remove: (origin: string) => Promise<void>;
};

export type Keyring = {
  keyFor: (settings: ModelSettings) => Promise<string | undefined>;
  /** Every secret that this server has been given, to keep out of what it stores and shows. */
  secrets: () => Promise<string[]>;
};

export function createKeys(
  store: KeyStore,
  config: Config,
): { keys: Keys; keyring: Keyring; secrets: SecretStore } {
  const sealer = createSealer(config);
  const secrets = createSecretStore(store, sealer);

  /** A key saved in the settings comes before the environment's for the same origin. */
  async function all(): Promise<BoundKey[]> {
    const saved = (await store.list()).flatMap(({ origin, sealed }) => {
      const key = !isSecretRow(origin) && sealer.open(sealed, origin);
      return key ? [{ origin, key }] : [];
    });
    return [...saved, ...environmentKeys(config.environment)];
  }

  const keys: Keys = {
    list: async () =>
      (await all())
        .filter(
          (each, index, others) => index === others.findIndex((o) => o.origin === each.origin),
        )
        .map(({ origin, variable }) =>
          variable ? { origin, from: "environment", variable } : { origin, from: "settings" },
        ),

    async set(address, given) {
      const origin = requireOrigin(address.trim(), "The address");
      const key = given.trim();
      if (!/^[!-~]{1,8192}$/.test(key)) {
        throw new InputError("A key is one word of plain characters. Copy it again, on its own.");
      }
      await store.set(origin, sealer.seal(key, origin));
    },

    remove: async (address) => store.remove(requireOrigin(address.trim(), "The address")),
  };

  const keyring: Keyring = {
    keyFor: async (settings) => keyFor(settings, await all()),
    secrets: async () =>
      [
        ...(await all()).map(({ key }) => key),
        ...(await secrets.all()).map(({ value }) => value),
        config.accessToken,
        config.secretKey,
        config.databaseUrl,
      ].filter((secret) => secret !== undefined),
  };
  return { keys, keyring, secrets };
}
