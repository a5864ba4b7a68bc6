import { z } from "zod";
import { FollowedFile } from "@/lib/domain/followed-file";
import { StoredProject } from "@/lib/domain/project";
import { actionById, ById, operation } from "./operation";

/** The id is a project's. For a project that follows no file, these do nothing. */
export const followedFile = {
  /** Compares the project with its file. `newer` is the project, if it is now past `revision`. */
  check: operation
    .input(ById.extend({ revision: z.number().default(Infinity) }))
    .output(z.object({ file: FollowedFile.optional(), newer: StoredProject.optional() }))
    .handler(async ({ context, input: { id, revision } }) => {
      const follower = context.followers.get(id);
      const file = follower && { ...(await follower.check()), groups: follower.groups };
      const isNewer = file && file.revision > revision;
      return { file, newer: isNewer ? await context.projects.get(id) : undefined };
    }),

  load: actionById.handler(({ context, input }) => context.followers.get(input.id)?.load()),

  write: operation
    .input(ById.extend({ overwrite: z.boolean() }))
    .output(z.void())
    .handler(({ context, input }) => context.followers.get(input.id)?.write(input.overwrite)),
};
