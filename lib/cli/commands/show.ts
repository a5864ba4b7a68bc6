import type { Run } from "@/lib/domain/run";
import { modelLabel } from "@/lib/models/providers";
import { readLocalConfig } from "@/lib/server/config";
import { turnsUpTo, withEvents } from "@/lib/server/runs/conversation";
import { openDatabase } from "@/lib/store/database/database";
import { createRunStore } from "@/lib/store/runs/run-store";
import { diagnoseRuns } from "@/lib/trace/diagnoses/quiet-failures";
import { summarize } from "@/lib/trace/summary";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { describeFinding, findingOf } from "../output/findings";
import { createTracePrinter } from "../output/run-trace";
import { paint, plain } from "../output/terminal";

async function readTurns(dataDir: string, runId: string): Promise<Run[]> {
  const db = await openDatabase(dataDir);
  try {
    const store = createRunStore(db);
    return await withEvents(store, await turnsUpTo(store, runId), "results");
  } finally {
    await db.destroy();
  }
}

export async function showCommand(id: string, { json }: { json?: boolean }): Promise<void> {
  const { dataDir } = readLocalConfig();
  const turns = await readTurns(dataDir, id);
  const run = turns.at(-1);
  if (!run)
    throw new InputError(`There is no run "${id}" in ${dataDir}. "whetstone runs" lists the ids.`);
  const { events, setup, options, parent } = run;
  const summary = summarize(events);
  const findings = (diagnoseRuns(turns).at(-1) ?? []).map(findingOf);
  if (json) {
    const shown = { id, parent: parent?.runId, ...summary, seed: options.seed, findings };
    return console.log(stringifyJson(shown, 2));
  }

  const heading = `${modelLabel(setup.model)}, ${plural(setup.tools.length, "tool")}`;
  console.log(paint("dim", plain(heading + (parent ? `, continues ${parent.runId}` : ""))));
  events.forEach(createTracePrinter((text) => process.stdout.write(text)));
  for (const finding of findings) {
    const place = finding.step === undefined ? "run" : `step ${finding.step}`;
    console.log(`\n${describeFinding(place, finding).join("\n")}`);
  }
}
