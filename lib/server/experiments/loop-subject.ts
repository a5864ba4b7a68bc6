import { runTurn } from "@/lib/agent/run-turn";
import type { NetworkAccess } from "@/lib/domain/network-access";
import type { RunSetup } from "@/lib/domain/run";
import { withCaseResults } from "@/lib/experiments/trials/case-results";
import { withWritesMocked } from "@/lib/experiments/trials/mock-writes";
import { trialOpening } from "@/lib/experiments/trials/trial-opening";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { newId } from "@/lib/store/ids";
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

/** Our own loop, with one arm's model. Each trial is one run, in a conversation of its own. */
export async function loopSubject(armSetup: RunSetup, parts: LoopParts): Promise<Subject> {
  const key = await parts.keyring.keyFor(armSetup.model);
  const model = openModel(armSetup.model, key);
  const embed = embedFor(armSetup, parts.keyring);

  return async ({ projectId, setup, options, test, openLog, meter, withCache, signal }) => {
    const { prompt } = test;
    const runId = newId();
    const log = openLog({ id: runId, projectId, startedAt: Date.now(), setup, options, prompt });
    const conversation = openConversation({ ...parts, ...setup, seed: options.seed });
    const opening = trialOpening(test, setup.tools);
    for (const event of opening.events) log.emit(event);
    const toolbox = withWritesMocked(conversation.toolbox, parts.allowWrites, options.seed);
    await runTurn({
      setup,
      options,
      history: opening.messages,
      model: withCache(meter(model, setup.model), { model, settings: setup.model, key }),
      toolbox: withCaseResults(toolbox, test),
      cache: conversation.cache,
      embed,
      log,
      signal,
      // Approval is safe here: every tool that needs it and could reach a real system is replaced by
      // a mock.
      approve: async () => true,
    });
    conversation.close();
    await log.flush();
    return { runId, setup, options, events: log.events };
  };
}
