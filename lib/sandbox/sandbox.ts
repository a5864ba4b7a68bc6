import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Source } from "@/lib/domain/source";
import { charactersIn } from "@/lib/domain/source-size";
import { memoized } from "@/lib/utils/collections";
import { runTask } from "@/lib/utils/event-loop";
import { createPool } from "./pool";
import type { PreparedSource } from "./program/program";
import { openSession, type Session } from "./session";

/** A Node process that answers the same requests as the VM, for one source. */
export type NativeRuntime = Pick<PreparedSource, "imported"> & {
  open: () => Session;
  close: () => Promise<void>;
};

export type Sandbox = {
  /** Splits a source into a program for the VM. The result is cached by content. */
  prepare: (source: Source, assumesDefaults?: boolean) => Promise<PreparedSource>;
  /** A fresh copy of the source's modules, whose random numbers follow from the seed. */
  open: (source: PreparedSource, seed?: number) => Session;
  /** Hands exactly this source to another runtime. Only the command line calls it, for `--native`. */
  attach: (source: Source, runtime: NativeRuntime) => void;
  runsNatively: (source: Source) => boolean;
  close: () => Promise<void>;
};

export const contentKey = memoized(({ files, zod, aliases, group, native }: Source): string =>
  hash("sha256", JSON.stringify([files, zod, aliases, group, native]), "base64"),
);

/** Threads start when first needed, and never keep the process alive while idle. */
export function createSandbox(): Sandbox {
  const pool = createPool();
  const prepared = new LRUCache<string, PreparedSource>({
    max: 50,
    maxSize: 64 * 1024 * 1024,
    sizeCalculation: ({ program }) => program.length,
  });
  const natives = new Map<string, NativeRuntime>();
  return {
    attach: (source, runtime) => void natives.set(contentKey(source), runtime),
    runsNatively: (source) => source.native !== undefined && natives.has(contentKey(source)),
    async prepare(source, assumesDefaults = false) {
      const key = contentKey(source) + (assumesDefaults ? " with defaults" : "");
      const imported = natives.get(key)?.imported;
      if (imported) return { key, program: "", libraries: [], imported, problems: [] };
      const known = prepared.get(key);
      if (known) return known;
      // Starts a thread now, so that it is ready when the parser has loaded.
      pool.warmUp();
      const { prepareSource } = await import("./program/prepare-source");
      const task = { name: "prepareSource", characters: charactersIn(source) } as const;
      const result =
        prepared.get(key) ?? (await runTask(task, prepareSource, source, key, assumesDefaults));
      prepared.set(key, result);
      return result;
    },
    open: ({ key, program, libraries }, seed) =>
      natives.get(key)?.open() ?? openSession(pool, { key, program, libraries, seed }),
    async close() {
      await Promise.all([pool, ...natives.values()].map((runtime) => runtime.close()));
    },
  };
}
