import { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import { newProject } from "@/lib/domain/new-project";
import { ExpiresInDays, ShareContents, ShareLink, ShareOptions } from "@/lib/domain/share-link";
import { InputError } from "@/lib/utils/errors";
import { requireOrigin } from "../config";
import { readWhetstoneFile } from "../projects/project-file";
import { publishRunFile } from "../sharing/publish";
import { writeRunFile } from "../sharing/run-file";
import { openSharedRun, sharedCopyOf } from "../sharing/shares";
import { ByteStream, found, operation, readUpload, stable } from "./operation";
import { downloadRun } from "./run-download";
import { ByToken } from "./shared";
import { Streamed } from "./streams";

const RunToShare = ShareOptions.extend({ runId: z.string() });

/** Making and revoking links. What a link's visitor reads is in `shared`. */
export const shares = {
  create: stable("POST", "/api/runs/{runId}/links", "Make a link to a run")
    .input(RunToShare)
    .output(ShareLink)
    .handler(({ context, input: { runId, ...options } }) =>
      context.links.create(runId, options, async () => {
        found(await context.runs.projectOf(runId));
        return { runId };
      }),
    ),

  createForExperiment: operation
    .input(z.object({ experimentId: z.string(), expiresInDays: ExpiresInDays }))
    .output(ShareLink)
    .handler(({ context, input: { experimentId, expiresInDays } }) =>
      context.links.create(experimentId, ShareOptions.parse({ expiresInDays }), async () => {
        found(await context.experimentStore.get(experimentId));
        return { experimentId };
      }),
    ),

  /** The links of one run or experiment, or all links. */
  list: operation
    .input(z.object({ subjectId: z.string().optional() }))
    .output(z.array(ShareLink))
    .handler(({ context, input }) => context.links.list(input.subjectId)),

  /** Another Whetstone calls this too, for a copy that it published here. */
  revoke: stable("DELETE", "/api/links/{token}", "Revoke a link")
    .input(ByToken)
    .output(z.object({}))
    .handler(({ context, input }) => context.links.revoke(input.token).then(() => ({}))),

  fork: operation
    .input(ByToken)
    .output(z.object({ projectId: z.string(), runId: z.string().optional() }))
    .handler(async ({ context, input }) => {
      const copy = await (await openSharedRun(context, input.token)).copy();
      const { id, runId } = await context.projects.importRuns(copy);
      return { projectId: id, runId };
    }),

  /** What a link would show, as one HTML file. */
  page: operation
    .route({ path: "/api/runs/{runId}/page-file", outputStructure: "detailed" })
    .input(ShareContents.extend({ runId: z.string() }))
    .output(Streamed)
    .handler(async ({ context, input: { runId, ...contents } }) =>
      downloadRun(await sharedCopyOf(context, runId, contents), "html"),
    ),

  /** Makes a link on another Whetstone. An access token that works is saved for the next time. */
  publish: operation
    .input(RunToShare.extend({ address: z.string().trim(), accessToken: z.string().trim() }))
    .output(ShareLink)
    .handler(({ context, input: { runId, address, accessToken, ...options } }) => {
      const origin = requireOrigin(address, "The team's address");
      return context.links.create(`${runId} to ${origin}`, options, async () => {
        const url = await publishRunFile({
          origin,
          accessToken: accessToken || (await context.keyring.keyOfOrigin(origin)),
          body: (await writeRunFile(await sharedCopyOf(context, runId, options))).join(""),
          expiresInDays: options.expiresInDays,
        });
        if (accessToken) await context.keys.set(origin, accessToken);
        const title = (await context.runStore.get(runId))?.heading.prompt ?? "";
        return { published: { runId, url, title } };
      });
    }),

  /** The other end of `publish`. */
  receive: stable(
    "POST",
    "/api/import/link",
    "Store a run file, and make a link to it that expires after `days`",
  )
    .route({ inputStructure: "detailed" })
    .meta({ uploadBytes: LIMITS.runFileBytes })
    .input(
      z.object({
        body: ByteStream,
        query: z.object({
          days: z.preprocess((days) => (days ? Number(days) : undefined), ExpiresInDays).optional(),
        }),
      }),
    )
    .output(ShareLink)
    .handler(async ({ context, input }) => {
      const file = readWhetstoneFile(await readUpload(input.body));
      if (!("runs" in file)) throw new InputError("Only a run can be published, not a project.");
      // The sender has already chosen what the file holds.
      const includeSource = file.runs.some(({ setup }) => setup.sources.length > 0);
      const options = ShareOptions.parse({ includeSource, expiresInDays: input.query.days });
      const projectId = await context.projects.ensure(
        "published",
        newProject({ name: "Published runs" }),
      );
      const runId = found((await context.runs.adopt(projectId, file.runs, file)).at(-1));
      return context.links.create(runId, options, async () => ({ runId }));
    }),
};
