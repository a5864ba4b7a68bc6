import { z } from "zod";
import { activeVariant } from "@/lib/domain/new-project";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { checkInput } from "../check-input";
import { readWhetstoneFile } from "../projects/project-file";
import type { Projects } from "../projects/projects";
import { offeredTools } from "../runs/run-setup";

const Origin = z.union([z.object({ projectId: z.string() }), z.object({ file: z.string() })]);

/** The tools as the model gets them in a stored project, a project file or a shared run. Nothing is stored. */
export async function toolsOffered(
  request: unknown,
  { projects, sandbox }: { projects: Projects; sandbox: Sandbox },
): Promise<ToolSpec[]> {
  const origin = checkInput(Origin, request, "The request");
  const read =
    "file" in origin
      ? readWhetstoneFile(origin.file)
      : { project: await projects.require(origin.projectId) };
  if ("runs" in read) return read.runs.at(-1)?.setup.tools ?? [];
  const { tools } = await compileSources(read.project.sources, sandbox);
  return offeredTools(tools, read.project, activeVariant(read.project)).tools;
}
