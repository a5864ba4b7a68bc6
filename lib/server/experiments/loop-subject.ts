import { runTurn } from "@/lib/agent/run-turn";
import { turnsOf } from "@/lib/domain/case-tools";
import type { RunEvent } from "@/lib/domain/event";
import type { JsonObject } from "@/lib/domain/json";
import type { NetworkAccess } from "@/lib/domain/network-access";
import type { Run, RunSetup } from "@/lib/domain/run";
import { withCaseResults } from "@/lib/experiments/trials/case-results";
import { withWritesMocked } from "@/lib/experiments/trials/mock-writes";
import { trialOpening } from "@/lib/experiments/trials/trial-opening";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { newId } from "@/lib/store/ids";
import { historyOf } from "@/lib/trace/history";
import type { Keyring } from "../keys/keys";
import { embedFor, openModel } from "../providers/open-model";
import { openConversation } from "../runs/execute-run";
import type { Subject } from "./subject";

type LoopParts = {
  keyring: Pick<Keyring, "keyFor">;
  sandbox: Sandbox;
  network: NetworkAccess;
  allowWrites: boolean;
};

/** Our own loop, with one arm's model. Each trial is a conversation of its own, with a run for each turn. */
export async function loopSubject(armSetup: RunSetup, parts: LoopParts): Promise<Subject> {
  const key = await parts.keyring.keyFor(armSetup.model);
  const model = openModel(armSetup.model, key);
  const embed = embedFor(armSetup, parts.keyring);

  return async function* ({ projectId, setup, options, test, openLog, meter, withCache, signal }) {
    const conversation = openConversation({ ...parts, ...setup, seed: options.seed });
    const toolbox = withWritesMocked(conversation.toolbox, parts.allowWrites, options.seed);
    const opening = trialOpening(test, setup.tools);
    const earlier: RunEvent[] = [];
    let parent: Run["parent"];
    let results: JsonObject | undefined;
    try {
      for (const { prompt, results: own } of turnsOf(test)) {
        const id = newId();
        const startedAt = Date.now();
        const log = openLog({ id, projectId, startedAt, parent, setup, options, prompt });
        if (!parent) for (const event of opening.events) log.emit(event);
        if (own) results = { ...results, ...own };
        await runTurn({
          setup,
          options,
          ...(parent ? { history: historyOf(earlier), prompt } : { history: opening.messages }),
          model: withCache(meter(model, setup.model), { model, settings: setup.model, key }),
          toolbox: withCaseResults(toolbox, results),
          cache: conversation.cache,
          embed,
          log,
          signal,
          // Approval is safe here: every tool that needs it and could reach a real system is replaced
          // by a mock.
          approve: async () => true,
        });
        await log.flush();
        yield { runId: id, setup, options, events: log.events };
        earlier.push(...log.events);
        parent = { runId: id, seq: log.lastSeq() };
      }
    } finally {
      conversation.close();
    }
  };
}
