import type { RunEvent } from "@/lib/domain/event";
import type { PackedConversation } from "@/lib/domain/run-file";
import type { ShareContents } from "@/lib/domain/share-link";
import type { ExperimentStore } from "@/lib/store/experiments/experiment-store";
import type { RunStore } from "@/lib/store/runs/run-store";
import { type Mask, maskKeys } from "@/lib/trace/share/mask";
import { createEventSharer } from "@/lib/trace/share/share";
import { NotFoundError } from "@/lib/utils/errors";
import type { Keyring } from "../keys/keys";
import { turnsUpTo } from "../runs/conversation";
import type { Runs } from "../runs/runs";
import type { LinkService } from "./links";
import { addressesOf, type SharedTurns, sharedTurns } from "./shared-turns";

type Parts = {
  links: LinkService;
  runStore: RunStore;
  experimentStore: ExperimentStore;
  runs: Runs;
  keyring: Keyring;
};

const linkIsGone = (): Error => new NotFoundError("This link has been revoked, or has expired.");

/** The conversation that a link opens. It throws if the link is unknown, expired or revoked. */
export async function openSharedRun(
  { links, runStore }: Parts,
  token: string,
): Promise<SharedTurns> {
  const link = await links.open("run", token);
  const turns = link ? await turnsUpTo(runStore, link.subjectId) : [];
  if (!link || turns.length === 0) throw linkIsGone();
  return sharedTurns(runStore, turns, link.contents, link.secrets);
}

/** The id of the experiment that a link opens, and the mask for all that is shown of it. */
export async function openSharedExperiment(
  { links, experimentStore }: Parts,
  token: string,
): Promise<{ id: string; mask: Mask }> {
  const link = await links.open("experiment", token);
  const experiment = link && (await experimentStore.get(link.subjectId));
  if (!link || !experiment) throw linkIsGone();
  const addresses = experiment.design.plan.arms.flatMap(({ model }) => addressesOf(model));
  return { id: link.subjectId, mask: maskKeys([...link.secrets, ...new Set(addresses)]) };
}

/** A run of one of the trials of the experiment that a link opens. */
export async function openSharedTrial(
  { links, experimentStore, runStore }: Parts,
  token: string,
  runId: string,
): Promise<SharedTurns> {
  const link = await links.open("experiment", token);
  if (!link) throw linkIsGone();
  const run = (await experimentStore.hasRun(link.subjectId, runId)) && (await runStore.get(runId));
  if (!run) throw new NotFoundError("This run does not exist in the shared experiment.");
  return sharedTurns(runStore, [run], link.contents, link.secrets);
}

/** What a link with these contents would show now. No link is made. */
export async function sharedCopyOf(
  { runStore, keyring }: Parts,
  runId: string,
  contents: ShareContents,
): Promise<PackedConversation> {
  const turns = await turnsUpTo(runStore, runId);
  if (turns.length === 0) throw new NotFoundError("This run no longer exists.");
  return sharedTurns(runStore, turns, contents, await keyring.secrets()).copy();
}

/** The events of a link's last run, until the run ends or the link is revoked. */
export async function followSharedRun(
  parts: Parts,
  token: string,
  afterSeq: number,
  signal: AbortSignal,
): Promise<AsyncIterable<RunEvent[]>> {
  const { turns, rules, learn } = await openSharedRun(parts, token);
  return (async function* () {
    const run = turns.at(-1);
    if (!run) return;
    const share = createEventSharer(run, rules);
    // From the start, because what an event may show depends on the events before it.
    for await (const events of parts.runs.follow(run.id, -1, signal)) {
      if (!(await parts.links.exists(token))) return;
      learn(events);
      const unseen = events.map(share).filter(({ seq }) => seq > afterSeq);
      if (unseen.length > 0) yield unseen;
    }
  })();
}
