import { z } from "zod";
import { RecorderAddress } from "@/lib/domain/captured";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import { StoredProject } from "@/lib/domain/project";
import { RunSummary } from "@/lib/domain/run";
import { maskKeys } from "@/lib/trace/share/mask";
import { importOf } from "@/lib/trace/timeline/timeline";
import { InProject, operation, stable } from "./operation";

export const recorder = {
  addresses: stable(
    "GET",
    "/api/projects/{projectId}/recorder-addresses",
    "List a project's recorder addresses",
  )
    .input(InProject)
    .output(z.array(RecorderAddress))
    .handler(({ context, input }) => context.recorder.addresses.list(input.projectId)),

  connect: stable(
    "POST",
    "/api/projects/{projectId}/recorder-addresses",
    "Get an address that forwards to a provider's base URL and records into the project",
  )
    .input(InProject.extend({ upstream: z.string().max(2_000) }))
    .output(RecorderAddress)
    .handler(async ({ context, input: { projectId, upstream } }) => {
      await context.projects.require(projectId);
      return context.recorder.addresses.ensure(projectId, upstream);
    }),

  disconnect: operation
    .input(RecorderAddress.pick({ path: true }))
    .output(z.void())
    .handler(({ context, input }) => context.recorder.addresses.remove(input.path)),

  /** What an open page needs in order to follow an agent. It is asked for every second, so it stays cheap. */
  activity: operation
    .input(InProject.extend({ revision: z.number().default(Infinity) }))
    .output(
      z.object({
        /** The command that `whetstone watch` or `serve --agent` has named for this project. */
        command: z.string().optional(),
        hasAddress: z.boolean(),
        /** The project's latest run, if the recorder made it. */
        latestRun: RunSummary.optional(),
        /** The project, if it has captured tools and is now past `revision`. */
        newer: StoredProject.optional(),
      }),
    )
    .handler(async ({ context, input: { projectId, revision } }) => {
      const { projects, runStore } = context;
      const { watched, addresses } = context.recorder;
      const [latest] = (await runStore.list(projectId, { limit: 1 })).runs;
      const opening = latest ? await runStore.eventPreviews(latest.id, { to: 0 }) : [];
      const isNewer = ((await projects.revisionOf(projectId)) ?? 0) > revision;
      const stored = isNewer ? await projects.get(projectId) : undefined;
      return {
        command:
          watched?.projectId === projectId
            ? maskKeys([])([watched.command].flat().join(" "))
            : undefined,
        hasAddress: (await addresses.list(projectId)).length > 0,
        latestRun: importOf(opening)?.recorded ? latest : undefined,
        newer: stored && capturedSourceOf(stored.project) && stored,
      };
    }),
};
