import type { EditOf } from "@/lib/domain/edit";
import type { Json } from "@/lib/domain/json";
import { OPTION_WORDS } from "@/lib/schema/targets/options";

const EDITED = ["strict", "deferLoading", "cacheControl"] as const;
export type Option = (typeof EDITED)[number];

/** The key of each option in a definition of a provider's own form, where that has one. */
export const OPTION_KEYS = {
  anthropic: { strict: "strict", deferLoading: "defer_loading", cacheControl: "cache_control" },
  responses: { strict: "strict", deferLoading: "defer_loading" },
  chat: { strict: "strict" },
  agents: { strict: "strict", deferLoading: "deferLoading" },
} satisfies Record<string, Partial<Record<Option, string>>>;

export const noFieldFor = (option: Option): string =>
  `This kind of definition has no field for ${OPTION_WORDS[option]}.`;

/** The options that an edit changes. One that it removes has no value. */
export function changedOptions(edit: EditOf<"options">): { option: Option; value?: Json }[] {
  return EDITED.flatMap((option) =>
    edit[option] === undefined
      ? []
      : { option, value: (edit[option] ?? undefined) as Json | undefined },
  );
}
