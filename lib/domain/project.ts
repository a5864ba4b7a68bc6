import { z } from "zod";
import { Case } from "./case";
import { Variant } from "./edit";
import { Fault } from "./fault";
import { Guards } from "./guards";
import { ModelSettings } from "./model";
import { Source } from "./source";
import { ToolSettings } from "./tool";

export const PROJECT_FORMAT = 1;

export const Project = z.object({
  version: z.literal(PROJECT_FORMAT),
  name: z.string().min(1),
  sources: z.array(Source),
  /** The sources as written are the baseline; a variant is a list of edits over them. */
  variants: z.array(Variant).min(1),
  activeVariantId: z.string(),
  /** By tool id. */
  toolSettings: z.record(z.string(), ToolSettings),
  /** The origins that HTTP handlers and `fetch` may reach, once they are on. */
  hosts: z.array(z.object({ origin: z.string(), on: z.boolean() })).default([]),
  system: z.string(),
  model: ModelSettings,
  /** A model at a custom endpoint that came in a file. Nothing uses it until the user makes it `model`. */
  heldModel: ModelSettings.optional(),
  /** Judges answers by the cases' rubrics. Without it, such a case cannot pass. */
  judge: ModelSettings.optional(),
  /** Like `heldModel`, for `judge`. */
  heldJudge: ModelSettings.optional(),
  /** Likewise an embedding model that is not local, which the similarity map would call as it opens. */
  heldEmbeddings: z.string().optional(),
  guards: Guards,
  faults: z.array(Fault),
  /** Left out, each run draws its own. */
  seed: z.int().optional(),
  /** Lint rules turned off, for one tool or for all. */
  lintOff: z.array(z.object({ rule: z.string(), toolId: z.string().optional() })),
  /** Suggested questions, shown in an empty conversation. */
  questions: z.array(z.string()),
  cases: z.array(Case),
  /** Ids of the cases that are copies of those in the file that whetstone.yaml names. */
  casesInFile: z.array(z.string()).optional(),
  /** Likewise the system prompt as it was last read. `system` differs once the user has changed it. */
  systemInFile: z.string().optional(),
});
export type Project = z.infer<typeof Project>;

/** A save names the revision that it is based on, so two tabs cannot silently overwrite each other. */
export const StoredProject = z.object({
  id: z.string(),
  revision: z.number(),
  updatedAt: z.number(),
  project: Project,
});
export type StoredProject = z.infer<typeof StoredProject>;

export const ProjectSummary = z.object({ id: z.string(), name: z.string(), updatedAt: z.number() });
export type ProjectSummary = z.infer<typeof ProjectSummary>;

/** A save that builds on an old revision changes nothing, and gets the project as it now stands. */
export const SaveOutcome = z.discriminatedUnion("saved", [
  z.object({ saved: z.literal(true), revision: z.number() }),
  z.object({ saved: z.literal(false), current: StoredProject }),
]);
export type SaveOutcome = z.infer<typeof SaveOutcome>;

export const ExampleSummary = z.object({ id: z.string(), name: z.string(), summary: z.string() });
export type ExampleSummary = z.infer<typeof ExampleSummary>;

/** The part of a project that decides what its tools are. It need not have been saved. */
export const ToolsetFields = Project.pick({
  sources: true,
  variants: true,
  activeVariantId: true,
  toolSettings: true,
  model: true,
  lintOff: true,
});
export type ToolsetFields = z.infer<typeof ToolsetFields>;
