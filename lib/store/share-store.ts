import type { ShareContents, ShareLink } from "@/lib/domain/share";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Database, Tables } from "./database/tables";
import { newToken } from "./ids";

export type StoredShare = Omit<ShareLink, "url"> & { runId: string };

/** A link that has expired is found by none of these. */
export type ShareStore = {
  /** Gives the new link's token. */
  create: (runId: string, contents: ShareContents, expiresAt?: number) => Promise<string>;
  get: (token: string) => Promise<StoredShare | undefined>;
  /** Of one run or of all, the latest first. */
  list: (runId?: string) => Promise<StoredShare[]>;
  remove: (token: string) => Promise<void>;
};

function shareOf(row: Tables["shares"] & Pick<Tables["runs"], "heading">): StoredShare {
  return {
    ...parseJsonOrThrow(row.contents),
    token: row.token,
    runId: row.run_id,
    prompt: parseJsonOrThrow<{ prompt: string }>(row.heading).prompt,
    createdAt: row.created_at,
    expiresAt: row.expires_at ?? undefined,
  };
}

export function createShareStore(db: Database): ShareStore {
  async function find(column: "token" | "run_id", value?: string): Promise<StoredShare[]> {
    const rows = await db
      .selectFrom("shares")
      .innerJoin("runs", "runs.id", "shares.run_id")
      .selectAll("shares")
      .select("heading")
      .where((is) => is("expires_at", "is", null).or("expires_at", ">", Date.now()))
      .$if(value !== undefined, (query) => query.where(column, "=", value ?? ""))
      .orderBy("created_at", "desc")
      .execute();
    return rows.map(shareOf);
  }

  return {
    async create(runId, contents, expiresAt) {
      const row: Tables["shares"] = {
        token: newToken(),
        run_id: runId,
        contents: stringifyJson(contents),
        created_at: Date.now(),
        expires_at: expiresAt ?? null,
      };
      await db.insertInto("shares").values(row).execute();
      return row.token;
    },
    get: async (token) => (await find("token", token ?? ""))[0],
    list: (runId) => find("run_id", runId),
    async remove(token) {
      await db.deleteFrom("shares").where("token", "=", token).execute();
    },
  };
}
