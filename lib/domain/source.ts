import { z } from "zod";
import { Captured } from "./captured";

export const SourceFile = z.object({
  path: z.string().min(1),
  text: z.string(),
  /** Set on a file such as SQL or Markdown, which a module imports as a string. */
  isText: z.boolean().optional(),
});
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
  /** What it last said that a model should be told about using its tools. */
  instructions: z.string().optional(),
});
export type McpServer = z.infer<typeof McpServer>;

/** The agent or server whose tools a source holds, when they were found in a folder. */
export const ToolGroup = z.object({
  /** Unique in the folder. */
  name: z.string(),
  /** `other` holds a package's tools that nothing was seen to offer. */
  kind: z.enum(["agent", "server", "other"]),
  /** The file that has the agent or server, and then those that define its tools. */
  entries: z.array(z.string()),
  /** The files that only its handlers need. */
  forHandlers: z.array(z.string()).optional(),
  /** An agent's system prompt, or a server's instructions. */
  system: z.string().optional(),
  /** Whether parts of `system` are known only when the application runs. */
  isSystemPartial: z.boolean().optional(),
  /** By file, the labels (`siteLabels`) of the definitions that it does not offer. */
  omitted: z.record(z.string(), z.array(z.string())),
  /** Tools that it offers and that its files do not define, with the package that each is `from`. */
  unread: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      line: z.number(),
      from: z.string().optional(),
      /** Another agent, which the framework offers as a tool. */
      isAgent: z.boolean().optional(),
    }),
  ),
});
export type ToolGroup = z.infer<typeof ToolGroup>;

/** TypeScript modules that may import each other, or JSON or YAML documents. */
export const Source = z.object({
  kind: z.literal("files"),
  id: z.string(),
  files: z.array(SourceFile).min(1),
  /**
   * Set if the files were read with their folders: the file that each path alias or workspace package
   * led to. Where importers differ, the key is the importer's path, a space and the alias.
   */
  aliases: Texts.optional(),
  /** The path from the root of the user's repository to where the files' paths start, if known. */
  folder: z.string().optional(),
  /** Left out, the version is inferred. */
  zod: z.literal([3, 4]).optional(),
  /** Set when the file is the list that this server gave, so that compiling never contacts it. */
  server: McpServer.optional(),
  /** Set when the file lists the tools that the recorder saw an agent send. */
  captured: Captured.optional(),
  group: ToolGroup.optional(),
  /**
   * Which of the loads that `--native` made this is. It grants nothing: the code runs in Node only if
   * this process's command line named it, and only while the files are as they were read.
   */
  native: z.string().optional(),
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
  /**
   * Set if the cause is on Whetstone's side, such as a package that the sandbox lacks: the code may be
   * right. Lint must not blame the user for it. The tool that it names exists in their application,
   * loaded or not, and without a `tool` there may be tools of unknown names.
   */
  isOurLimit: z.boolean().optional(),
  place: Place,
});
export type Problem = z.infer<typeof Problem>;
