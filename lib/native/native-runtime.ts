import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Source } from "@/lib/domain/source";
import { prepareSource } from "@/lib/sandbox/program/prepare-source";
import type { Program } from "@/lib/sandbox/program/program";
import type { NativeRuntime } from "@/lib/sandbox/sandbox";
import type { Session } from "@/lib/sandbox/session";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { nodeProjectOf, type Variables } from "./node-project";
import { planLoad } from "./plan-load";
import { isInPackage } from "./protocol";
import { startToolProcess, type ToolProcess } from "./tool-process";

/** A source as it was read from the disk. The paths of its files start at `root`. */
type Read = { root: string; source: Source };

export type WatchedRuntime = NativeRuntime & {
  /** Whether a file that it depends on has been saved since it was read. */
  isOutdated: () => boolean;
  /** Ends its process once that is idle. A later call, as by an experiment under way, starts it again. */
  retire: () => void;
};

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  // Tools write caches into node_modules, so a folder counts only by whether it is there.
  return stats?.isFile() ? `${stats.mtimeMs} ${stats.size}` : String(stats !== undefined);
}

/** Runs a source in a Node process, which starts when it is first needed, and again after it has ended. */
export function createNativeRuntime(read: Read, environment: Variables): WatchedRuntime {
  // Node knows a module by its real path.
  const [root, source] = [realpathSync(read.root), read.source];
  const paths = source.files.map(({ path }) => join(root, path));
  const [entry = root] = paths;
  const project = nodeProjectOf(entry, environment);
  // A package is run as it is: its files are often large bundles, and are not the user's to edit.
  const prepared = isInPackage(entry) ? undefined : prepareSource(source, "");
  const modules = prepared ? parseJsonOrThrow<Program>(prepared.program).modules : [];
  const plan = planLoad({ root, source, entry }, modules, project);
  const stamps = new Map<string, string>();
  let current: ToolProcess | undefined;

  function watch(files: string[]): void {
    for (const file of files) if (!stamps.has(file)) stamps.set(file, stampOf(file));
  }

  function running(): ToolProcess {
    if (!current?.isAlive()) current = startToolProcess(plan, project, watch);
    return current;
  }

  function open(): Session {
    const first = running();
    const send: Session["request"] = async (...given) => {
      await current?.doubt();
      return running().request(...given);
    };
    return {
      async request(type, body, caller) {
        const answer = await send(type, body, caller);
        // Another call may have ended the process, and checking arguments again is harmless.
        const isBystander = type === "validate" && !answer.ok && !current?.isAlive();
        return isBystander ? send(type, body, caller) : answer;
      },
      isAlive: first.isAlive,
      close() {},
    };
  }

  watch([...paths, ...project.inputs]);
  return {
    imported: source.files.map(({ path }) => path),
    open,
    close: async () => current?.stop(),
    retire: () => void current?.retire(),
    isOutdated: () => [...stamps].some(([file, stamp]) => stampOf(file) !== stamp),
  };
}
