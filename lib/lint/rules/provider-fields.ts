import { ToolOptions } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { takesOption } from "@/lib/schema/targets/options";
import { code } from "@/lib/utils/phrases";
import { type Occurrence, reportByCause } from "../by-cause";
import { changesIn } from "../conversion";
import type { LintRule } from "../rule";
import type { Toolset } from "../toolset";

const DEFERRED_AND_CACHED = "Anthropic refuses a cache mark on a deferred tool.";
const STRICT_UNSTATED =
  "Where `strict` is not stated, OpenAI Responses turns it on, and the model then fills in optional parameters. Whetstone sends `strict: false`.";

const isOption = (keyword: string): keyword is keyof ToolOptions => keyword in ToolOptions.shape;

function occurrencesIn(toolset: Toolset): Omit<Occurrence, "path">[] {
  const { tools, provider } = toolset;
  const notTaken = changesIn(toolset).flatMap(({ tool, keyword, target, message }) =>
    isOption(keyword) && !takesOption(target, keyword) ? { tool, cause: message } : [],
  );
  const own = tools.flatMap((tool) => {
    const causes = Object.keys(tool.otherFields ?? {}).map(
      (key) => `Whetstone does not send ${code(key)}.`,
    );
    const mayBeAnthropic = (provider?.target ?? "anthropic").startsWith("anthropic");
    if (mayBeAnthropic && tool.deferLoading && tool.cacheControl) causes.push(DEFERRED_AND_CACHED);
    const isUnstated = provider?.target === "openai-responses" && tool.strict === undefined;
    if (isUnstated && parametersOf(tool.inputSchema).some(({ required }) => !required)) {
      causes.push(STRICT_UNSTATED);
    }
    return causes.map((cause) => ({ tool, cause }));
  });
  return [...notTaken, ...own];
}

export const providerFields: LintRule = {
  id: "provider-fields",
  why: "The tool that a model gets here differs from the one that you wrote, so results may not carry over to your agent.",
  howToFix:
    "Test on a provider that takes the field, or with your own agent through `whetstone watch`. Examples can also go in the description.",
  check: (toolset) =>
    reportByCause(
      occurrencesIn(toolset).map((one) => ({ ...one, path: "" })),
      ({ cause }, places) => ({
        severity: cause === DEFERRED_AND_CACHED ? "error" : "note",
        message: `${cause} This concerns ${places}.`,
      }),
    ),
};
