import type { GuestProblem } from "../protocol";

/** The name under which rewritten code reaches the guest's hooks. */
export const HOOKS = "__whetstone";
/** The binding behind `export default`. */
export const DEFAULT_BINDING = "__default";

export type Library = "zod3" | "zod4" | "zod-mini";

/** A name as the top level of a file sees it. */
export type Variable = [path: string, name: string];

/** One statement, compiled and run alone so that its failure takes nothing else with it. */
export type Piece = {
  code: string;
  line: number;
  declares: string[];
  /** The names that it refers to and does not bind itself. */
  uses: string[];
  /** The names whose values it changes, which cannot be trusted if it fails. */
  changes: string[];
  /** Of a top-level statement that changes variables: what it and the functions that it calls touch. */
  startUp?: { changes: Variable[]; reads: Variable[] };
  /** Variables that its statement declares empty, and that only code outside the tools assigns. */
  setElsewhere?: string[];
};

/** A scope inside a function, entered by hand to reach the tools that loading did not. */
export type Block = {
  /** Names that only get their value when the application runs. */
  unknown: string[];
  pieces: Piece[];
};

/** A place where the code defines a tool. */
export type Site = {
  index: number;
  line: number;
  kind: "call" | "object" | "schema" | "class";
  /** The function that defines it, such as `registerTool`. */
  callee?: string;
  /** The key or variable that it is assigned to. */
  label?: string;
  /** The function or file that it is in. */
  owner: string;
  /** The name and the description, where they are written out. */
  writtenName?: string;
  writtenDescription: boolean;
  schemaUses: string[];
  handlerUses: string[];
  /** Those of the names used that an enclosing function binds. */
  locals: string[];
  /** Indexes of its module's blocks, outermost first. */
  blocks: number[];
  piece: Piece;
  /** The loop that it is in, and how many of its blocks are around that. */
  loop?: { depth: number; piece: Piece };
};

/** How to reach a handler that is kept apart from its tool. */
export type Route = {
  tool: string;
  /** What holds the function with the `switch`, or the map. */
  binding: string;
  /** `run(name, input)`, `run(call)` or `map[name](input)`. */
  takes: "name" | "call" | "member";
  /** The names that this tool's branch refers to. */
  uses: string[];
};

/** `from` is a file of the source when `local` is set, and otherwise a package. */
export type Origin = { from: string; local: boolean };

export type Module = {
  path: string;
  /** `name` is `*` for the whole module. */
  imports: (Origin & { name: string; as: string })[];
  /** Pairs of an exported name and its binding. */
  exports: [string, string][];
  exportsAllOf: Origin[];
  pieces: Piece[];
  blocks: Block[];
  sites: Site[];
  routes: Route[];
  /** Pairs of a binding and the key that a `tools: {}` object gives it. */
  aliases: [string, string][];
};

/** A source, taken apart for the guest. */
export type Program = { modules: Module[]; zod: 3 | 4 };

export type PreparedSource = {
  /** Equal for equal content. */
  key: string;
  /** The `Program`, as JSON. */
  program: string;
  libraries: Library[];
  zod?: 3 | 4;
  /** The files that another imports. A JSON file among them is data, not a list of tools. */
  imported: string[];
  problems: (GuestProblem & { column?: number })[];
};
