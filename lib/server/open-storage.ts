import type { Cluster } from "@/lib/store/cluster/cluster";
import type { Database } from "@/lib/store/database/tables";
import { InputError } from "@/lib/utils/errors";
import type { Config } from "./config";

const CHECK_MS = 1_000;
// Without the token, this process would start the commands and reach the addresses that the others refuse.
const UNGUARDED =
  "This database belongs to a server with an access token. Set the same WHETSTONE_ACCESS_TOKEN here.";

/** The embedded database, or PostgreSQL and the other processes on it. It loads only one driver. */
export async function openStorage({
  dataDir,
  databaseUrl,
  accessToken,
}: Config): Promise<{ db: Database; cluster?: Cluster }> {
  if (!databaseUrl) {
    const { openDatabase } = await import("@/lib/store/database/database");
    return { db: await openDatabase(dataDir) };
  }
  const { openPostgres } = await import("@/lib/store/database/postgres");
  const { joinCluster } = await import("@/lib/store/cluster/cluster");
  const db = await openPostgres(databaseUrl);
  const cluster = await joinCluster(databaseUrl, accessToken !== undefined);
  if (accessToken !== undefined) return { db, cluster };

  if (await cluster.hasGuarded()) {
    await Promise.all([cluster.close(), db.destroy()]);
    throw new InputError(UNGUARDED);
  }
  setInterval(async () => {
    if (!(await cluster.hasGuarded().catch(() => false))) return;
    console.error(UNGUARDED);
    process.kill(process.pid, "SIGTERM");
  }, CHECK_MS).unref();
  return { db, cluster };
}
