import { z } from "zod";
import { Analysis, ToolTrial } from "@/lib/domain/analysis";
import { Export } from "@/lib/domain/export";
import { FolderTools, SearchedFolder } from "@/lib/domain/folder-search";
import { LIMITS } from "@/lib/domain/limits";
import { Patch } from "@/lib/domain/patch";
import { ToolsetFields } from "@/lib/domain/project";
import { ToolSpec } from "@/lib/domain/tool";
import { readWhetstoneFile } from "../projects/project-file";
import { analyze, toolsOffered } from "../tools/analyze";
import { ExportRequest, exportTools } from "../tools/export-tools";
import { TryToolRequest, tryTool } from "../tools/try-tool";
import { ById, ByteStream, operation, readUpload, stable } from "./operation";

export const tools = {
  analyze: stable("POST", "/api/analyze", "Load and lint a project's tools")
    .input(ToolsetFields)
    .output(Analysis)
    .handler(({ context, input }) => analyze(input, context.sandbox)),

  patch: stable(
    "POST",
    "/api/patch",
    "Give the active variant's edits as a patch of the sources, and save nothing",
  )
    .input(
      ToolsetFields.extend({ projectId: z.string().optional(), system: z.string().optional() }),
    )
    .output(Patch)
    .handler(async ({ context, input }) => {
      const { patchProject } = await import("../tools/patch-project");
      const { watched } = context.recorder;
      const folder = watched?.projectId === input.projectId ? watched?.folder : undefined;
      return patchProject(input, context.sandbox, folder);
    }),

  export: stable("POST", "/api/export", "Export the active variant's tools")
    .input(ExportRequest)
    .output(Export)
    .handler(({ context, input }) => exportTools(input, context)),

  try: operation
    .input(TryToolRequest)
    .output(ToolTrial)
    .handler(({ context, input, signal }) => tryTool(input, context, signal)),

  /** Takes the files that a browser read from a folder, and stores nothing. */
  findInFolder: operation
    .input(SearchedFolder)
    .output(FolderTools)
    .handler(async ({ context, input }) =>
      (await import("../tools/find-in-folder")).findInFolder(input, context.sandbox),
    ),

  offeredByProject: operation
    .input(ById)
    .output(z.array(ToolSpec))
    .handler(async ({ context, input }) =>
      toolsOffered(await context.projects.require(input.id), context.sandbox),
    ),

  /** Takes a project file or a run file, and stores nothing. */
  offeredByFile: operation
    .route({ path: "/api/offered-tools", inputStructure: "detailed" })
    .meta({ uploadBytes: LIMITS.runFileBytes })
    .input(z.object({ body: ByteStream }))
    .output(z.array(ToolSpec))
    .handler(async ({ context, input }) => {
      const file = readWhetstoneFile(await readUpload(input.body));
      if ("runs" in file) return file.runs.at(-1)?.setup.tools ?? [];
      return toolsOffered(file.project, context.sandbox);
    }),
};
