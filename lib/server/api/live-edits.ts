import { z } from "zod";
import { ById, operation } from "./operation";

/** The id is a project's. */
export const liveEdits = {
  /** `flags` are the `--edits` and `--fault` that `whetstone watch` was started with. */
  status: operation
    .input(ById)
    .output(z.object({ isOn: z.boolean(), flags: z.string().optional() }))
    .handler(async ({ context, input: { id } }) => ({
      isOn: await context.liveEdits.isOn(id),
      flags: context.liveEdits.fromCommand.get(id)?.flags,
    })),

  set: operation
    .input(ById.extend({ isOn: z.boolean() }))
    .output(z.void())
    .handler(async ({ context, input: { id, isOn } }) => {
      await context.projects.require(id);
      await context.liveEdits.set(id, isOn);
    }),
};
