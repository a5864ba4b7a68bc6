import { z } from "zod";

const toolId = z.string();

/**
 * A change that is applied on top of the tools' specs. `was` is the text it replaced, so a changed
 * source shows as a conflict.
 */
export const Edit = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("describe"), toolId, was: z.string(), text: z.string() }),
  z.object({
    kind: z.literal("describe-parameter"),
    toolId,
    /** Property names from the root; arrays are stepped through without a name. */
    path: z.array(z.string()).min(1),
    was: z.string(),
    text: z.string(),
  }),
  z.object({ kind: z.literal("rename"), toolId, name: z.string().min(1) }),
  z.object({ kind: z.literal("disable"), toolId }),
  z.object({
    kind: z.literal("merge"),
    name: z.string().min(1),
    description: z.string(),
    parameter: z.string().min(1),
    branches: z.array(z.object({ value: z.string(), toolId })).min(2),
  }),
]);
export type Edit = z.infer<typeof Edit>;

const [describe, describeParameter, rename, disable, merge] = Edit.options;

/** An edit as a person writes it in a file, where `was` may be left out. */
export const GivenEdit = z.discriminatedUnion("kind", [
  describe.partial({ was: true }).strict(),
  describeParameter.partial({ was: true }).strict(),
  rename.strict(),
  disable.strict(),
  merge.strict(),
]);
export type GivenEdit = z.infer<typeof GivenEdit>;

export const Variant = z.object({ id: z.string(), name: z.string(), edits: z.array(Edit) });
export type Variant = z.infer<typeof Variant>;

/** An edit that no longer fits its source, and so was not applied. */
export const Conflict = z.object({ edit: Edit, message: z.string() });
export type Conflict = z.infer<typeof Conflict>;
