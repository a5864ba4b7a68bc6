import type { ModelSettings } from "@/lib/domain/model";
import type { KeyEntry } from "@/lib/domain/network-access";
import { SECRET } from "@/lib/domain/secret-references";
import { originOf } from "@/lib/models/providers";
import type { KeyStore } from "@/lib/store/key-store";
import { InputError } from "@/lib/utils/errors";
import { type Config, requireOrigin } from "../config";
import type { Secret } from "../network/secrets";
import { createSecretStore, isSecretRow, type SecretStore, valuesToHide } from "../network/secrets";
import { accessFor, type BoundKey, environmentKeys, type ModelAccess } from "./environment-keys";
import { createSealer } from "./sealer";

/** Manages the saved keys. None of these functions returns a key. */
export type Keys = {
  list: () => Promise<KeyEntry[]>;
  set: (origin: string, key: string) => Promise<void>;
  remove: (origin: string) => Promise<void>;
};

/** A model's API key: alone, or with all else that reaches it, such as the secrets that its base URL names. */
export type ModelKey = string | undefined | (ModelAccess & { urlSecrets?: Secret[] });

export type Keyring = {
  keyFor: (settings: ModelSettings) => Promise<ModelKey>;
  keyOfOrigin: (origin: string) => Promise<string | undefined>;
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
    return [...(config.ownKeys ?? []), ...saved, ...environmentKeys(config.environment)];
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
        throw new InputError(
          "An API key has only ASCII characters and no spaces. Copy it again, with nothing around it.",
        );
      }
      await store.set(origin, sealer.seal(key, origin));
    },

    remove: async (address) => store.remove(requireOrigin(address.trim(), "The address")),
  };

  const keyring: Keyring = {
    async keyFor(settings) {
      const found = accessFor(settings, config.environment, await all());
      // Beside an agent, this machine's cloud credentials are the agent's, like its keys.
      const access =
        config.isBesideAgent && !config.ownKeys ? { ...found, sign: undefined } : found;
      if (!settings.baseUrl?.match(SECRET)) return access;
      const urlSecrets = (await secrets.all()).filter(({ scope }) => scope === originOf(settings));
      return { ...access, urlSecrets };
    },
    keyOfOrigin: async (origin) => (await all()).find((each) => each.origin === origin)?.key,
    secrets: async () =>
      [
        ...(await all()).map(({ key }) => key),
        ...valuesToHide(await secrets.all()),
        config.accessToken,
        config.secretKey,
        config.databaseUrl,
      ].filter((secret) => secret !== undefined),
  };
  return { keys, keyring, secrets };
}
