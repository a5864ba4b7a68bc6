import type { SourceProblem } from "../protocol";

/** The global name through which instrumented code calls the VM's hooks. */
export const HOOKS = "__whetstone";
/** The binding behind `export default`. */
export const DEFAULT_BINDING = "__default";

export type ZodBundle = "zod3" | "zod4" | "zod-mini";

/** A top-level variable, by its file and its name in that file. */
export type Variable = [path: string, name: string];

/** One statement, compiled and run separately so that its failure does not affect the others. */
export type CodeChunk = {
  code: string;
  line: number;
  declares: string[];
  /** The names that it refers to and does not bind itself. */
  uses: string[];
  /** The variables that it changes. Their values cannot be trusted if it fails. */
  changes: string[];
  /** For a top-level statement: the variables that it and the functions it calls change and read. */
  startUp?: { changes: Variable[]; reads: Variable[] };
  /** Variables that its statement declares empty, and that only code outside the tools assigns. */
  setElsewhere?: string[];
  /** A function declaration, which exists before the module's imports have run. */
  isHoisted?: boolean;
};

/** A scope inside a function. `enterFunctions` runs it to evaluate the tools defined there. */
export type Block = {
  /** Names that only get their value when the application runs. */
  unknown: string[];
  chunks: CodeChunk[];
};

/** A place where the code defines a tool, in the form that is sent to the VM. */
export type CompiledSite = {
  index: number;
  line: number;
  /** A `factory` is a call of a function that holds a site. Only a second reading has these. */
  kind: "call" | "object" | "schema" | "class" | "factory";
  /** The function that defines it, such as `registerTool`. */
  callee?: string;
  /** The package that this function is imported from. */
  calleeFrom?: string;
  /** The key or variable that it is assigned to. */
  label?: string;
  /** Whether its framework sends its key in `tools`, whatever its own `name` or `id`. */
  isNamedByKey?: boolean;
  /** Whether another agent or server offers it, and not this group. */
  isOmitted?: boolean;
  /** Its key, if it is written inside a `tools` object. */
  key?: string;
  /** The function or file that it is in. */
  owner: string;
  /** The name if it is a literal, and whether the description is one. */
  writtenName?: string;
  writtenDescription: boolean;
  schemaUses: string[];
  handlerUses: string[];
  /** The used names that an enclosing function declares. */
  locals: string[];
  /** Indexes of its module's blocks, outermost first. */
  blocks: number[];
  chunk: CodeChunk;
  /** The loop that it is in, and how many of its blocks are around that. */
  loop?: { depth: number; chunk: CodeChunk };
};

/** How to call a handler that is defined outside its tool, in a `switch` or a map. */
export type Route = {
  tool: string;
  /** The variable that holds the map, or the function with the `switch`. */
  binding: string;
  /** `run(name, input)`, `run(call)` or `map[name](input)`. */
  takes: "name" | "call" | "member";
  /** The names that this tool's branch refers to. */
  uses: string[];
};

/** `from` is a file of the source when `local` is set, and otherwise a package. */
export type ImportSource = { from: string; local: boolean };

export type Module = {
  path: string;
  /** `name` is `*` for the whole module. */
  imports: (ImportSource & { name: string; as: string })[];
  /** Pairs of an exported name and its binding. */
  exports: [string, string][];
  exportsAllOf: ImportSource[];
  chunks: CodeChunk[];
  blocks: Block[];
  sites: CompiledSite[];
  routes: Route[];
  /** Pairs of a binding and the key that a `tools: {}` object gives it. */
  aliases: [string, string][];
};

/** A source, split into the chunks that the VM runs. */
export type Program = {
  modules: Module[];
  zod: 3 | 4;
  /** Whether it is a group in a folder, whose files hold much code that no tool needs. */
  isGroup?: boolean;
  /** Whether this is the second reading (`assume-defaults.ts`). */
  assumesDefaults?: boolean;
};

export type PreparedSource = {
  /** A hash of the source's content. */
  key: string;
  /** The `Program`, as JSON. */
  program: string;
  libraries: ZodBundle[];
  zod?: 3 | 4;
  /** The files that another imports. A JSON file among them is data, not a list of tools. */
  imported: string[];
  /** Whether a second reading may find tools that no first one can see. */
  hasFactoryCalls?: boolean;
  problems: (SourceProblem & { column?: number })[];
};

/** The keys that frameworks use for each part of a tool, the most likely first. */
export const TOOL_KEYS = {
  name: ["name", "id"],
  description: ["description"],
  schema: ["inputSchema", "parameters", "input_schema", "parametersJsonSchema", "schema", "args"],
  output: ["outputSchema", "output_schema"],
  handler: ["execute", "handler", "func", "run", "function", "callback", "cb", "invoke", "_call"],
} as const;

/** The bundle for an import of Zod. A plain `zod` import gets the given version. */
export function zodLibrary(specifier: string, version: 3 | 4): ZodBundle | undefined {
  if (!/^(npm:)?zod(@[^/]*)?(\/(v3|v4|mini|v4-mini|v4\/mini))?$/.test(specifier)) return undefined;
  if (specifier.endsWith("mini")) return "zod-mini";
  return `zod${specifier.endsWith("/v3") ? 3 : specifier.endsWith("/v4") ? 4 : version}`;
}
