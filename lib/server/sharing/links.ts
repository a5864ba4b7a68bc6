import { LRUCache } from "lru-cache";
import type { ShareContents, ShareLink, ShareOptions } from "@/lib/domain/share-link";
import { DAY_MS } from "@/lib/domain/tally";
import type { LinkTarget, ShareStore, StoredShare } from "@/lib/store/share-store";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import type { Config } from "../config";
import type { Keyring } from "../keys/keys";
import { createLinkSecrets } from "./link-secrets";
import { revokePublished } from "./publish";

/** The same request within this time is the second click of a double click. */
const DOUBLE_CLICK_MS = 1_000;

type OpenLink = { subjectId: string; contents: ShareContents; secrets: string[] };

/** Every link, whether to a run, an experiment or a published copy, is created and revoked here. */
export type LinkService = {
  /** `request` identifies what is shared. If the same request comes twice at once, `target` runs once and one link is made. */
  create: (
    request: string,
    options: ShareOptions,
    target: () => Promise<LinkTarget>,
  ) => Promise<ShareLink>;
  /** Of one run or experiment, or of all. */
  list: (subjectId?: string) => Promise<ShareLink[]>;
  /** A published copy is revoked on the server that has it. */
  revoke: (token: string) => Promise<void>;
  /** Gives nothing for a token that is unknown, expired, revoked or of another kind. */
  open: (kind: "run" | "experiment", token: string) => Promise<OpenLink | undefined>;
  exists: (token: string) => Promise<boolean>;
};

export async function createLinks(
  store: ShareStore,
  keyring: Keyring,
  config: Config,
): Promise<LinkService> {
  const linkSecrets = createLinkSecrets(config);
  const recent = new LRUCache<string, Promise<ShareLink>>({ max: 1_000 });

  function linkOf(share: StoredShare): ShareLink {
    const { subjectId: _, publishedUrl, sealedSecrets, ...link } = share;
    const path = share.kind === "experiment" ? `/s/e/${share.token}` : `/s/${share.token}`;
    const url = publishedUrl ?? `${config.publicUrl ?? ""}${path}`;
    return { ...link, url, isLocked: linkSecrets.open(sealedSecrets) === undefined };
  }

  /** The secrets that the link stored, and any that the server has been given since. It stores the new ones too. */
  async function secretsOf({ token, sealedSecrets }: StoredShare): Promise<string[] | undefined> {
    const known = linkSecrets.open(sealedSecrets);
    if (!known) return undefined;
    const all = [...new Set([...known, ...(await keyring.secrets())])];
    if (all.length > known.length) await store.setSecrets(token, linkSecrets.seal(all));
    return all;
  }

  async function save(target: LinkTarget, options: ShareOptions): Promise<ShareLink> {
    const { expiresInDays, ...contents } = options;
    const secrets = [...new Set(await keyring.secrets())];
    const token = await store.create(target, {
      contents,
      expiresAt: expiresInDays && Date.now() + expiresInDays * DAY_MS,
      sealedSecrets: "published" in target ? undefined : linkSecrets.seal(secrets),
    });
    const share = await store.get(token);
    if (!share) throw new InputError("The run or experiment to share no longer exists.");
    return linkOf(share);
  }

  // A link made by version 0.1.0 has no list of secrets yet. Store one before anyone can remove one.
  for (const share of await store.list()) {
    if (share.kind !== "published" && share.sealedSecrets === undefined) await secretsOf(share);
  }

  return {
    create(request, options, target) {
      const key = stringifyJson([request, options]);
      const earlier = recent.get(key);
      if (earlier) return earlier;
      const link = target().then((found) => save(found, options));
      recent.set(key, link);
      link.then(
        () => recent.set(key, link, { ttl: DOUBLE_CLICK_MS }),
        () => recent.delete(key),
      );
      return link;
    },

    list: async (subjectId) =>
      (await store.list())
        .filter((share) => subjectId === undefined || share.subjectId === subjectId)
        .map(linkOf),

    async revoke(token) {
      const url = (await store.get(token))?.publishedUrl;
      if (url) await revokePublished(url, await keyring.keyOfOrigin(new URL(url).origin));
      await store.remove(token);
      recent.clear();
    },

    async open(kind, token) {
      const share = await store.get(token);
      const secrets = share?.kind === kind && (await secretsOf(share));
      if (!share || !secrets) return undefined;
      const { subjectId, includeSource, includeSystem, includeResults } = share;
      return { subjectId, contents: { includeSource, includeSystem, includeResults }, secrets };
    },

    exists: async (token) => (await store.get(token)) !== undefined,
  };
}
