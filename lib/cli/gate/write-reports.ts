import { basename } from "node:path";
import type { GateReport } from "@/lib/domain/gate-report";
import { ShareContents } from "@/lib/domain/share-link";
import { turnsUpTo } from "@/lib/server/runs/conversation";
import { writeRunFile } from "@/lib/server/sharing/run-file";
import { runPageOf } from "@/lib/server/sharing/run-page";
import { sharedTurns } from "@/lib/server/sharing/shared-turns";
import type { RunStore } from "@/lib/store/runs/run-store";
import { mapText, maskKeys } from "@/lib/trace/share/mask";
import { stringifyJson } from "@/lib/utils/json";
import { writeText } from "../output/write-text";
import { markdownOf, tellingTrials } from "./markdown";

/** Both files leave the machine, so they hold what a share would, with `secrets` hidden. */
export async function writeReports(
  unmasked: GateReport,
  { markdown, html }: { markdown?: string; html?: string },
  { runStore, secrets }: { runStore: RunStore; secrets: string[] },
): Promise<void> {
  const mask = maskKeys(secrets);
  const report = mapText(unmasked, (text, name) => (name === "runId" ? text : mask(text)));
  const trials = report.combinations
    .flatMap(({ cases }) => cases)
    .filter(({ status }) => html || status === "regressed" || status === "failed")
    .flatMap((test) => (html ? test.trials : tellingTrials(test)));
  const stored = await Promise.all(
    trials.map((trial) => (trial ? turnsUpTo(runStore, trial.runId) : [])),
  );
  const turns = stored.flat();
  const copy = await sharedTurns(runStore, turns, ShareContents.parse({}), secrets).copy();
  if (markdown) {
    const runs = new Map(copy.runs.map((run) => [run.id, run]));
    await writeText(markdown, markdownOf(report, runs, html && basename(html)));
  }
  if (html) {
    const data = [
      `{"report":${stringifyJson(report)},"runFile":`,
      ...(await writeRunFile(copy)),
      "}",
    ];
    await writeText(html, (await runPageOf(data)).join(""));
  }
}
