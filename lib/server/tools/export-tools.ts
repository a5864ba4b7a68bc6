import { z } from "zod";
import { AGENT_FORMATS, type Export } from "@/lib/domain/export";
import { instructionsOf, wholeSystemOf } from "@/lib/domain/mcp-instructions";
import type { ModelSettings } from "@/lib/domain/model";
import { activeVariant } from "@/lib/domain/new-project";
import { describeProblem } from "@/lib/domain/problems";
import { Project } from "@/lib/domain/project";
import { secretNamesIn } from "@/lib/domain/secret-references";
import { withoutServerBlocks } from "@/lib/domain/server-blocks";
import { endpointOf } from "@/lib/models/providers";
import { readBaseUrl } from "@/lib/models/remote/base-url";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { TARGETS } from "@/lib/schema/targets/target";
import { compileSources } from "@/lib/sources/compile";
import { maskStoredSecrets } from "@/lib/trace/share/mask";
import type { Keyring } from "../keys/keys";
import { NO_STORE, withSecretsStored } from "../projects/project-secrets";
import { editedAgent } from "../runs/run-setup";
import { agentModel } from "./agent-model";

export const ExportRequest = z.object({
  format: z.enum(["zod", ...AGENT_FORMATS, ...TARGETS]),
  /** It need not have been saved. */
  project: Project.pick({
    sources: true,
    variants: true,
    activeVariantId: true,
    toolSettings: true,
    system: true,
    model: true,
    guards: true,
  }),
});

/** The active variant's tools in the format asked for. */
export async function exportTools(
  { format, project: given }: z.infer<typeof ExportRequest>,
  { sandbox, keyring }: { sandbox: Sandbox; keyring: Keyring },
): Promise<Export> {
  const project = await withSecretsStored(given, NO_STORE);
  const compiled = await compileSources(project.sources, sandbox);
  const agent = editedAgent(compiled.tools, project, activeVariant(project));
  const { exportToolset } = await import("@/lib/sources/export/export-toolset");
  const sources = withoutServerBlocks(project.sources);
  const exported = exportToolset(format, {
    ...project,
    sources,
    ...agent,
    system: wholeSystemOf({
      ...agent,
      instructions: instructionsOf(project.sources, activeVariant(project).edits),
    }),
    model: agentModel(agent.model),
  });
  const { settingsFiles } = await import("@/lib/sources/export/setting-code");
  const settings = settingsFiles(activeVariant(project).edits, agent.tools);
  exported.files.push(...settings.files);
  exported.notes.push(...settings.notes);
  const unloaded = compiled.problems
    .filter(({ severity }) => severity === "error")
    .map((problem) => `Left out, since it did not load: ${describeProblem(problem)}`);
  const isAgent = AGENT_FORMATS.some((each) => each === format);
  const notes = [...unloaded, ...exported.notes, ...(isAgent ? baseUrlNotes(project.model) : [])];
  return maskStoredSecrets({ ...exported, notes }, await keyring.secrets());
}

/** The SDKs take neither a login nor a query as part of a base URL. */
function baseUrlNotes(settings: ModelSettings): string[] {
  const whole = endpointOf(settings) ?? "";
  const { endpoint } = readBaseUrl(whole);
  const notes = secretNamesIn([endpoint]).map(
    (name) => `Set \`${name}\` to the secret in the base URL's path.`,
  );
  if (endpoint === whole || settings.provider === "azure") return notes;
  return [
    ...notes,
    "The base URL's login and query are left out. Add them to the client's options.",
  ];
}
