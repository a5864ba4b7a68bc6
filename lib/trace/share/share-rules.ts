import type { RunSetup } from "@/lib/domain/run";
import type { ShareContents } from "@/lib/domain/share-link";
import { whole } from "./allow-list";
import { hideQuotesOf } from "./hide-quotes";
import type { Mask } from "./mask";

export type ShareRules = ShareContents & {
  mask: Mask;
  /** Hides quotations of the system prompt, where that is left out. */
  hideQuotes: Mask;
};

export function shareRules(contents: ShareContents, mask: Mask, setups: RunSetup[]): ShareRules {
  const prompts = [...new Set(setups.map(({ system }) => system))];
  return { ...contents, mask, hideQuotes: contents.includeSystem ? whole : hideQuotesOf(prompts) };
}
