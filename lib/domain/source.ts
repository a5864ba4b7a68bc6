import { z } from "zod";

export const SourceFile = z.object({ path: z.string().min(1), text: z.string() });
export type SourceFile = z.infer<typeof SourceFile>;

/** TypeScript modules that may import each other, or JSON or YAML documents. */
export const FileSource = z.object({
  kind: z.literal("files"),
  id: z.string(),
  files: z.array(SourceFile).min(1),
  /** Left out, the version is inferred. */
  zod: z.literal([3, 4]).optional(),
});
export type FileSource = z.infer<typeof FileSource>;

export const Source = z.discriminatedUnion("kind", [FileSource]);
export type Source = z.infer<typeof Source>;

/** Lines and columns count from 1. */
export const Place = z.object({
  sourceId: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  column: z.number().optional(),
});
export type Place = z.infer<typeof Place>;

/** Why a source, or one tool in it, did not load as written. */
export const Problem = z.object({
  severity: z.enum(["error", "warning"]),
  message: z.string(),
  tool: z.string().optional(),
  place: Place,
});
export type Problem = z.infer<typeof Problem>;
