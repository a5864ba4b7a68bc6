// A link hides the server's secrets. It keeps its own encrypted list of them, so that it does not
// begin to show a key when that key is later removed or replaced.
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Config } from "../config";
import { createSealer } from "../keys/sealer";

const PURPOSE = "the secrets of a link";
/** An empty list needs no encryption, and so survives a change of the secret key. */
const NONE = "";

export type LinkSecrets = {
  seal: (secrets: string[]) => string;
  /** Gives nothing if the server's secret key has changed since. */
  open: (sealed: string | undefined) => string[] | undefined;
};

export function createLinkSecrets(config: Config): LinkSecrets {
  // A server on PostgreSQL need not have a secret key. Its database's address then serves as one.
  const { databaseUrl, secretKey = databaseUrl } = config;
  const sealer = createSealer({ ...config, secretKey });
  const earlier = databaseUrl ? createSealer({ ...config, secretKey: databaseUrl }) : undefined;
  return {
    seal: (secrets) => (secrets.length > 0 ? sealer.seal(stringifyJson(secrets), PURPOSE) : NONE),
    open(sealed = NONE) {
      if (sealed === NONE) return [];
      const text = sealer.open(sealed, PURPOSE) ?? earlier?.open(sealed, PURPOSE);
      return text === undefined ? undefined : parseJsonOrThrow<string[]>(text);
    },
  };
}
