// Anyone can call these without signing in. So each one only reads, and only what its token opens.
import { z } from "zod";
import { RunEvent } from "@/lib/domain/event";
import { ExperimentView, Trial, TrialFilter } from "@/lib/domain/experiment-results";
import { RunView } from "@/lib/domain/run";
import { ToolSpec } from "@/lib/domain/tool";
import { shareExperiment, shareTrial } from "@/lib/experiments/results/share-experiment";
import { shareRun } from "@/lib/trace/share/share";
import { unfurl } from "@/lib/trace/share/unfurl";
import { mapInTurns } from "@/lib/utils/event-loop";
import { stringifyJson } from "@/lib/utils/json";
import { jsonList } from "../sharing/run-file";
import {
  followSharedRun,
  openSharedExperiment,
  openSharedRun,
  openSharedTrial,
} from "../sharing/shares";
import { found, operation } from "./operation";
import { downloadPieces, downloadRun } from "./run-download";
import { ByEvent, ByRun, ResumePoint, runEventStream } from "./run-events";
import { Streamed } from "./streams";

export const ByToken = z.object({ token: z.string() });

/** The server renders a conversation of up to this size itself, so that it shows at once. */
const SHORT = { turns: 20, characters: 200_000 };

const read = operation.route({ method: "GET" });

export const shared = {
  /** What a link's page starts with. A long conversation is left out, and comes from `turns`. */
  landing: read
    .input(ByToken)
    .output(
      z.object({
        card: z.object({ title: z.string(), description: z.string() }),
        conversation: z.array(RunView).optional(),
      }),
    )
    .handler(async ({ context, input }) => {
      const conversation = await (await openSharedRun(context, input.token)).views();
      const isShort =
        conversation.length <= SHORT.turns &&
        stringifyJson(conversation).length <= SHORT.characters;
      return { card: unfurl(conversation), conversation: isShort ? conversation : undefined };
    }),

  /** A JSON list of `RunView`, written in pieces so that a long one does not block the server. */
  turns: read
    .route({ path: "/s/{token}/turns", outputStructure: "detailed" })
    .input(ByToken)
    .output(Streamed)
    .handler(async ({ context, input }) => {
      const conversation = await (await openSharedRun(context, input.token)).views();
      return downloadPieces(
        "turns",
        "json",
        jsonList(await mapInTurns(conversation, (run) => stringifyJson(run))),
      );
    }),

  stream: read
    .route({ path: "/s/{token}/stream", inputStructure: "detailed", outputStructure: "detailed" })
    .input(ResumePoint.extend({ params: ByToken }))
    .output(Streamed)
    .handler(({ context, input }) =>
      runEventStream(input, (after, signal) =>
        followSharedRun(context, input.params.token, after, signal),
      ),
    ),

  event: read
    .route({ path: "/s/{token}/events/{runId}/{seq}" })
    .input(ByEvent.extend(ByToken.shape))
    .output(RunEvent)
    .handler(async ({ context, input: { token, runId, seq } }) =>
      found(await (await openSharedRun(context, token)).event(runId, seq)),
    ),

  /** The tools that the shared run offered to the model. */
  tools: read
    .route({ path: "/s/{token}/tools" })
    .input(ByToken)
    .output(z.array(ToolSpec))
    .handler(async ({ context, input }) => {
      const { turns, rules } = await openSharedRun(context, input.token);
      return shareRun({ ...found(turns.at(-1)), events: [] }, rules).setup.tools;
    }),

  download: read
    .route({ path: "/s/{token}/download", outputStructure: "detailed" })
    .input(ByToken)
    .output(Streamed)
    .handler(async ({ context, input }) =>
      downloadRun(await (await openSharedRun(context, input.token)).copy(), "json"),
    ),

  experiment: read
    .route({ path: "/s/e/{token}/view" })
    .input(ByToken)
    .output(ExperimentView)
    .handler(async ({ context, input }) => {
      const { id, mask } = await openSharedExperiment(context, input.token);
      return shareExperiment(await context.experiments.view(id), mask);
    }),

  trials: read
    .route({ path: "/s/e/{token}/trials" })
    .input(TrialFilter.extend(ByToken.shape))
    .output(z.array(Trial))
    .handler(async ({ context, input: { token, ...filter } }) => {
      const { id, mask } = await openSharedExperiment(context, token);
      const trials = await context.experiments.trials(id, filter);
      return trials.map((trial) => shareTrial(trial, mask));
    }),

  trialRun: read
    .route({ path: "/s/e/{token}/runs/{runId}" })
    .input(ByRun.extend(ByToken.shape))
    .output(z.array(RunView))
    .handler(async ({ context, input }) =>
      (await openSharedTrial(context, input.token, input.runId)).views(),
    ),

  trialEvent: read
    .route({ path: "/s/e/{token}/runs/{runId}/events/{seq}" })
    .input(ByEvent.extend(ByToken.shape))
    .output(RunEvent)
    .handler(async ({ context, input: { token, runId, seq } }) =>
      found(await (await openSharedTrial(context, token, runId)).event(runId, seq)),
    ),
};
