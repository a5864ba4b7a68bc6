import { parametersOf } from "@/lib/schema/parameters";
import { OPTION_WORDS, OPTIONS, takesOption } from "@/lib/schema/targets/options";
import { code } from "@/lib/utils/phrases";
import { having } from "../conversion";
import type { LintRule, ToolSymptom } from "../rule";
import type { LintTool, Toolset } from "../toolset";

const DEFERRED_AND_CACHED = "both deferred loading and a cache mark, which Anthropic refuses";
const STRICT_UNSTATED =
  "no `strict`. OpenAI Responses then turns it on, and the model fills in optional parameters. Whetstone sends `strict: false`";

function symptomsOf(tool: LintTool, provider: Toolset["provider"]): ToolSymptom[] {
  const notes = [
    ...OPTIONS.filter(
      (option) => tool[option] && provider && !takesOption(provider.target, option),
    ).map((option) => `${OPTION_WORDS[option]}, which ${provider?.label} does not take`),
    ...Object.keys(tool.otherFields ?? {}).map(
      (key) => `${code(key)}, which Whetstone does not send`,
    ),
  ];
  const isUnstated = provider?.target === "openai-responses" && tool.strict === undefined;
  if (isUnstated && parametersOf(tool.inputSchema).some(({ required }) => !required)) {
    notes.push(STRICT_UNSTATED);
  }
  const mayBeAnthropic = (provider?.target ?? "anthropic").startsWith("anthropic");
  const isRefused = mayBeAnthropic && tool.deferLoading && tool.cacheControl;
  return [
    ...(isRefused ? [having(tool, "", "error", DEFERRED_AND_CACHED)] : []),
    ...notes.map((what) => having(tool, "", "note", what)),
  ];
}

export const providerFields: LintRule = {
  id: "provider-fields",
  why: "The tool that a model gets here differs from the one that you wrote, so results may not carry over to your agent.",
  howToFix:
    "Test on a provider that takes the field, or with your own agent through `whetstone watch`. Examples can also go in the description.",
  check: ({ tools, provider }) => tools.flatMap((tool) => symptomsOf(tool, provider)),
};
