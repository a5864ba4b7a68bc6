import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { wordsOf } from "@/lib/similarity/words";
import { singular } from "./vocabulary";

/** A spec with what several rules need, worked out once. */
export type Tool = ToolSpec & {
  /** Of the name, in lower case. */
  words: string[];
  singularWords: string[];
  /** The description's words, each in the singular. */
  described: Set<string>;
};

export type Toolset = { tools: Tool[]; sources: Source[]; target?: string };

export function toolsetOf(specs: ToolSpec[], sources: Source[], target?: string): Toolset {
  return { tools: specs.map(toolOf), sources, target };
}

function toolOf(spec: ToolSpec): Tool {
  const words = wordsOf(spec.name);
  return {
    ...spec,
    words,
    singularWords: words.map(singular),
    described: new Set(wordsOf(spec.description).map(singular)),
  };
}
