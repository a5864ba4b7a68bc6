import type { Cluster } from "@/lib/store/cluster";
import type { Database } from "@/lib/store/tables";
import type { Config } from "./config";

/** The embedded database, or PostgreSQL and the other processes on it. It loads only one driver. */
export async function openStorage({
  dataDir,
  databaseUrl,
}: Config): Promise<{ db: Database; cluster?: Cluster }> {
  if (!databaseUrl) {
    const { openDatabase } = await import("@/lib/store/database");
    return { db: await openDatabase(dataDir) };
  }
  const { openPostgres } = await import("@/lib/store/postgres");
  const { joinCluster } = await import("@/lib/store/cluster");
  return { db: await openPostgres(databaseUrl), cluster: await joinCluster(databaseUrl) };
}
