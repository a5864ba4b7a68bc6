import type { Analysis } from "@/lib/domain/analysis";
import type { Project } from "@/lib/domain/project";
import type { Problem } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { lint } from "@/lib/lint/lint";
import { targetOf } from "@/lib/models/providers";
import { convertTools } from "@/lib/schema/targets/convert";
import { estimateTokens } from "@/lib/schema/tokens";

/** Lints the tools as the model is offered them, and estimates their tokens. */
export async function reviewTools(
  tools: ToolSpec[],
  { sources, model, lintOff }: Pick<Project, "sources" | "model" | "lintOff">,
  problems?: Problem[],
): Promise<Pick<Analysis, "findings" | "tokens">> {
  const target = targetOf(model);
  const findings = await lint({
    tools,
    sources,
    problems,
    target: model.provider === "builtin" ? undefined : target,
    off: lintOff,
  });
  const converted = convertTools(tools, target).tools;
  const tokens = converted.map(({ toolId, definition }) => [toolId, estimateTokens(definition)]);
  return { findings, tokens: Object.fromEntries(tokens) };
}
