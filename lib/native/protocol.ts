import type { ToolGroup } from "@/lib/domain/source";
import type { Module } from "@/lib/sandbox/program/program";
import type { FromVm, Service, ToVm } from "@/lib/sandbox/protocol";

/** What the process loads. Paths are absolute, except those in `modules`, which start at `root`. */
export type LoadPlan = {
  root: string;
  /** The files to import, in order. */
  entries: string[];
  modules: Module[];
  /** What Node gets in place of each file's content. */
  texts: Record<string, string>;
  /** Files that are ES modules, whatever their package.json says. */
  esModules: string[];
  tsconfig: string | false;
  /** Whether the code may start an MCP server on its standard input and output. */
  mayServe: boolean;
  /** In a folder: what the group is, and whether it has tools that its own files do not define. */
  group?: Pick<ToolGroup, "name" | "kind"> & { hasOtherTools: boolean };
  /** Whether the entry is the user's `whetstone.tools` module, whose exports alone are the tools. */
  isToolsModule: boolean;
  /** Whether the entry is in an installed package, and so is not the user's own code. */
  isInstalled: boolean;
};

export type ToProcess =
  Exclude<ToVm, { type: "seed" }> | { type: "load"; plan: LoadPlan } | { type: "ping" };

export type FromProcess =
  | Extract<FromVm, { type: "answer" }>
  | (Extract<FromVm, { type: "log" }> & { id: number })
  | { type: "wait"; ticket: number; service: Extract<Service, { name: "callTool" }> }
  /** `files` are the user's own that it has imported. */
  | { type: "loaded"; files: string[] }
  | { type: "pong" };

/** The descriptor of a pipe that nobody writes to. It closes when Whetstone ends, however it ends. */
export const LIFELINE = 4;

/** A folder such as `node_modules/.cache` is no package. */
export function isInPackage(path: string): boolean {
  return /[\\/]node_modules[\\/][^.]/.test(path);
}
