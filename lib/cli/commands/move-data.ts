import { existsSync } from "node:fs";
import { join } from "node:path";
import { readConfig } from "@/lib/server/config";
import { copyDatabase } from "@/lib/store/database/copy-database";
import { databaseFile, openDatabase } from "@/lib/store/database/database";
import { openPostgres } from "@/lib/store/database/postgres";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";

export async function moveData(): Promise<void> {
  const { dataDir, databaseUrl, secretKey } = readConfig();
  if (!databaseUrl) throw new InputError("Set DATABASE_URL to the PostgreSQL to move the data to.");
  if (!existsSync(databaseFile(dataDir))) {
    throw new InputError(
      `There is no database in ${dataDir}. WHETSTONE_DATA_DIR names its folder.`,
    );
  }
  const from = await openDatabase(dataDir);
  const to = await openPostgres(databaseUrl);
  try {
    const copied = await copyDatabase(from, to);
    for (const [table, rows] of copied)
      if (rows > 0) console.log(`${table}: ${plural(rows, "row")}`);
    console.log(`PostgreSQL now has all that is in ${dataDir}, which is left as it was.`);
    if (copied.get("api_keys") && !secretKey) {
      const file = join(dataDir, "secret.key");
      console.log(`To keep the saved keys, set WHETSTONE_SECRET_KEY to the text of ${file}.`);
    }
  } finally {
    await Promise.all([from.destroy(), to.destroy()]);
  }
}
