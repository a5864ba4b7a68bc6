import { readConfig } from "@/lib/server/config";
import { openStorage } from "@/lib/server/open-storage";
import { sweepBlobs } from "@/lib/store/blobs/sweep-blobs";
import { rebuildIndex } from "@/lib/store/calls/rebuild-index";
import { createProjectStore } from "@/lib/store/project-store";
import { oneLine } from "../output/terminal";

export async function reindex(): Promise<void> {
  const { db, cluster } = await openStorage(readConfig());
  try {
    // Causes of failure are found again when they are next read.
    await db.deleteFrom("causes").execute();
    for (const { id, name } of await createProjectStore(db).list()) {
      await rebuildIndex(db, id);
      await sweepBlobs(db, id);
      console.log(`Rebuilt the call log and Insights of ${oneLine(name)}.`);
    }
  } finally {
    await cluster?.close();
    await db.destroy();
  }
}
