import type { ShareContents, ShareLink } from "@/lib/domain/share-link";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "./database/tables";
import { newToken } from "./ids";

/** A copy of a run on another server. It is still there when the run here has been deleted. */
type PublishedCopy = { runId: string; url: string; title: string };

export type LinkTarget =
  { runId: string } | { experimentId: string } | { published: PublishedCopy };

export type StoredShare = Omit<ShareLink, "url" | "isLocked"> & {
  /** The id of its run or experiment. */
  subjectId: string;
  publishedUrl?: string;
  /** Left out for a published copy, and for a link that version 0.1.0 made. */
  sealedSecrets?: string;
};

/** A link that has expired is found by none of these. */
export type ShareStore = {
  /** Gives the new link's token. */
  create: (
    target: LinkTarget,
    link: { contents: ShareContents; expiresAt?: number; sealedSecrets?: string },
  ) => Promise<string>;
  get: (token: string) => Promise<StoredShare | undefined>;
  /** The latest first. */
  list: () => Promise<StoredShare[]>;
  setSecrets: (token: string, sealedSecrets: string) => Promise<void>;
  remove: (token: string) => Promise<void>;
};

type Row = Tables["shares"] & { heading: string | null; name: string | null };
type Subject = Pick<StoredShare, "kind" | "subjectId" | "title" | "publishedUrl">;

/** Nothing if the run or the experiment is gone. */
function subjectOf({ run_id, heading, experiment_id, name, published }: Row): Subject | undefined {
  if (published) {
    const { runId, url, title } = parseJsonOrThrow<PublishedCopy>(published);
    return { kind: "published", subjectId: runId, title, publishedUrl: url };
  }
  if (experiment_id && name) {
    return { kind: "experiment", subjectId: experiment_id, title: parseJsonOrThrow(name) };
  }
  if (!run_id || !heading) return undefined;
  const { prompt } = parseJsonOrThrow<{ prompt: string }>(heading);
  return { kind: "run", subjectId: run_id, title: prompt };
}

function shareOf(row: Row): StoredShare | [] {
  const subject = subjectOf(row);
  if (!subject) return [];
  return {
    ...parseJsonOrThrow<ShareContents>(row.contents),
    ...subject,
    token: row.token,
    sealedSecrets: row.sealed_secrets ?? undefined,
    createdAt: row.created_at,
    expiresAt: row.expires_at ?? undefined,
  };
}

export function createShareStore(db: Database): ShareStore {
  const openLinks = () =>
    db
      .selectFrom("shares")
      .leftJoin("runs", "runs.id", "shares.run_id")
      .leftJoin("experiments", "experiments.id", "shares.experiment_id")
      .selectAll("shares")
      .select(["runs.heading", "experiments.name"])
      .where((is) => is("expires_at", "is", null).or("expires_at", ">", Date.now()));

  return {
    async create(target, { contents, expiresAt, sealedSecrets }) {
      const row: Tables["shares"] = {
        token: newToken(),
        run_id: "runId" in target ? target.runId : null,
        experiment_id: "experimentId" in target ? target.experimentId : null,
        published: "published" in target ? stringifyJson(target.published) : null,
        contents: stringifyJson(contents),
        sealed_secrets: sealedSecrets ?? null,
        created_at: Date.now(),
        expires_at: expiresAt ?? null,
      };
      await db.insertInto("shares").values(row).execute();
      return row.token;
    },
    get: async (token) =>
      (await openLinks().where("token", "=", token).execute()).flatMap(shareOf)[0],
    list: async () =>
      (await openLinks().orderBy("shares.created_at", "desc").execute()).flatMap(shareOf),
    async setSecrets(token, sealed_secrets) {
      await db.updateTable("shares").set({ sealed_secrets }).where("token", "=", token).execute();
    },
    async remove(token) {
      await db.deleteFrom("shares").where("token", "=", token).execute();
    },
  };
}
