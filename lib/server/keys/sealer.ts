import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@/lib/utils/errors";
import type { Config } from "../config";

const FORMAT = "v1";
const CIPHER = "aes-256-gcm";

/** Encrypts keys. A key that was encrypted for one origin cannot be decrypted for another. */
export type Sealer = {
  seal: (text: string, origin: string) => string;
  /** Returns undefined if the secret key has changed since the key was encrypted. */
  open: (sealed: string, origin: string) => string | undefined;
};

function secretIn(folder: string): string {
  const path = join(folder, "secret.key");
  if (!existsSync(path)) writeFileSync(path, randomBytes(32).toString("hex"), { mode: 0o600 });
  return readFileSync(path, "utf8").trim();
}

export function createSealer(
  config: Pick<Config, "secretKey" | "dataDir" | "databaseUrl">,
): Sealer {
  // A generated file would give each instance of a team's server a different secret.
  const secret = config.secretKey ?? (config.databaseUrl ? "" : secretIn(config.dataDir));
  const keyFor = (origin: string): Buffer =>
    Buffer.from(hkdfSync("sha256", secret, "", origin, 32));

  return {
    seal(text, origin) {
      if (!secret) {
        throw new InputError(
          "To save keys on this server, set WHETSTONE_SECRET_KEY to the same long random text for every instance and worker.",
        );
      }
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, keyFor(origin), nonce);
      const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
      const parts = [nonce, body, cipher.getAuthTag()].map((part) => part.toString("base64url"));
      return [FORMAT, ...parts].join(".");
    },

    open(sealed, origin) {
      const [, nonce, body, tag] = sealed.split(".").map((part) => Buffer.from(part, "base64url"));
      if (!nonce || !body || !tag) return undefined;
      try {
        const cipher = createDecipheriv(CIPHER, keyFor(origin), nonce).setAuthTag(tag);
        return Buffer.concat([cipher.update(body), cipher.final()]).toString("utf8");
      } catch {
        return undefined;
      }
    },
  };
}
