import { z } from "zod";
import { Captured } from "./captured";

export const SourceFile = z.object({ path: z.string().min(1), text: z.string() });
export type SourceFile = z.infer<typeof SourceFile>;

const Texts = z.record(z.string(), z.string());

export const CommandAddress = z.object({
  command: z.string().min(1),
  args: z.array(z.string()),
  env: Texts,
  cwd: z.string().optional(),
});
export type CommandAddress = z.infer<typeof CommandAddress>;

/** Where an MCP server is. It refers to secrets only by name, as `${NAME}`. */
export const ServerAddress = z.union([
  z.object({ url: z.string(), headers: Texts }),
  CommandAddress,
]);
export type ServerAddress = z.infer<typeof ServerAddress>;

export const McpServer = z.object({
  name: z.string(),
  address: ServerAddress,
  on: z.boolean(),
  /** Whether its annotations are trusted to mark a tool as read-only. */
  trusted: z.boolean(),
});
export type McpServer = z.infer<typeof McpServer>;

/** TypeScript modules that may import each other, or JSON or YAML documents. */
export const Source = z.object({
  kind: z.literal("files"),
  id: z.string(),
  files: z.array(SourceFile).min(1),
  /** The file that each path alias of the user's `tsconfig.json` led to, where one was read. */
  aliases: Texts.optional(),
  /** The path from the root of the user's repository to where the files' paths start, if known. */
  folder: z.string().optional(),
  /** Left out, the version is inferred. */
  zod: z.literal([3, 4]).optional(),
  /** Set when the file is the list that this server gave, so that compiling never contacts it. */
  server: McpServer.optional(),
  /** Set when the file lists the tools that the recorder saw an agent send. */
  captured: Captured.optional(),
});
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
  /** The imported file that is missing. */
  missingFile: z.string().optional(),
  place: Place,
});
export type Problem = z.infer<typeof Problem>;
