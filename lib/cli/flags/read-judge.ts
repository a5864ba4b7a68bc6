import type { Case } from "@/lib/domain/case";
import { turnsOf } from "@/lib/domain/case-tools";
import type { ModelSettings } from "@/lib/domain/model";
import type { Keyring } from "@/lib/server/keys/keys";
import { InputError } from "@/lib/utils/errors";
import { CONFIG_FILE } from "../config/contract";
import { isSameEndpoint, keyFromFlags, modelOf, secondModelFlags } from "./read-flags";
import type { ModelFlags } from "./run-flags";
import type { JudgeFlags } from "./second-model";

type Flags = ModelFlags & JudgeFlags;

/** A judge on the command line replaces that of the file. */
export function judgeFlagsOf(flags: Flags): ModelFlags | undefined {
  const { judge: model, judgeOfFile, modelTimeout } = flags;
  const own = {
    baseUrl: flags.judgeBaseUrl,
    apiKeyEnv: flags.judgeApiKeyEnv,
    price: flags.judgePrice,
  };
  if (model !== undefined) return secondModelFlags(flags, { model, ...own });
  if (Object.values(own).some(Boolean))
    throw new InputError("The judge's endpoint, key and price need --judge MODEL.");
  return judgeOfFile && { ...judgeOfFile, modelTimeout, parallelToolCalls: true };
}

export function judgeFromFlags(flags: Flags): ModelSettings | undefined {
  const own = judgeFlagsOf(flags);
  const judge = own && modelOf(own, [], { model: "--judge", url: "--judge-base-url" });
  if (judge?.provider !== "builtin") return judge;
  throw new InputError("The built-in matcher is no LLM, so it cannot judge an answer.");
}

/** A command's status must not rest on rubrics that nobody judges, so it is refused before it spends. */
export function requireJudge(
  flags: Flags & { firstStep?: boolean },
  cases: Case[],
): ModelSettings | undefined {
  const judge = judgeFromFlags(flags);
  const judged = cases
    .flatMap(turnsOf)
    .find(({ rubric, expect }) => rubric && !(flags.firstStep && expect.length > 0));
  if (judge || !judged) return judged && judge;
  throw new InputError(
    `The case "${judged.prompt.slice(0, 60)}" has a rubric, which needs a model to judge it. Name one with --judge MODEL, or as "judge" in ${CONFIG_FILE}.`,
  );
}

/** Adds the judge's key to those of `keyFor`. It throws if that is missing. */
export function keyWithJudge(
  flags: Flags,
  { judge, tested }: { judge?: ModelSettings; tested: ModelSettings[] },
  keyFor: Keyring["keyFor"],
): Keyring["keyFor"] {
  const own = judgeFlagsOf(flags);
  if (!judge || !own) return keyFor;
  const key = keyFromFlags(own, judge);
  // A tested model that is also the judge keeps its own key.
  const isOnlyJudge = (model: ModelSettings): boolean =>
    isSameEndpoint(model, judge) && !tested.some((each) => isSameEndpoint(each, judge));
  return async (model) => (isOnlyJudge(model) ? key : keyFor(model));
}
