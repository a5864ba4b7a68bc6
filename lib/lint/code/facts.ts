import type { Place } from "@/lib/domain/source";

/** The keys of one handler map, `switch` or chain of comparisons that picks code by a name. */
export type Dispatcher = { name: string; place: Place }[];

/** A tool as its code defines it. */
export type ToolInCode = {
  /** Empty unless the name is a literal in the code. */
  name: string;
  sourceId: string;
  /** The strings that its handler returns or throws. */
  replies: { text: string; place: Place }[];
};

/** What the rules need to know of pasted code, beyond the specs that it compiles to. */
export type CodeFacts = { dispatchers: Dispatcher[]; definitions: ToolInCode[] };
