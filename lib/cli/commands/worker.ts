import { readConfig } from "@/lib/server/config";
import { createWhetstone } from "@/lib/server/whetstone";
import { InputError } from "@/lib/utils/errors";
import { startWorkerThreads } from "@/lib/utils/event-loop";
import { untilStopped } from "../until-stopped";

export async function worker(): Promise<void> {
  const config = readConfig();
  if (!config.databaseUrl) {
    throw new InputError(
      "A worker needs DATABASE_URL: the PostgreSQL that it shares with the server. Without one, the server does the work itself.",
    );
  }
  await startWorkerThreads();
  const whetstone = await createWhetstone(config);
  console.log("The worker is ready.");
  await untilStopped(whetstone.close);
}
