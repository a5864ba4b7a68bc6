import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { LocalKind, LocalState } from "@/lib/domain/local-model";
import type { Fetch } from "@/lib/domain/network-access";
import { InputError } from "@/lib/utils/errors";
import { CATALOGUE, entryOf } from "./catalogue";
import { downloadFile, partOf, sizeOf } from "./download-file";
import { installRuntime, runtimeFolder } from "./install-runtime";

export type Installed = { kind: LocalKind; runtime: string; files: string[] };

/** The models and runtimes in the data folder. An id is the catalogue's, or the path of a GGUF file. */
export type Library = {
  state: (id: string) => Promise<LocalState>;
  /** Gets whatever is missing. */
  download: (id: string, signal: AbortSignal) => Promise<void>;
  /** Only what was downloaded, never a file that the user named. */
  remove: (id: string) => Promise<void>;
  /** Throws what to do if the model is not ready. */
  find: (id: string, kind: LocalKind) => Installed;
};

type Settings = { dataDir: string; hubUrl: string; fetch: Fetch };

export function unknownModel(id: string, kind: LocalKind): InputError {
  const ids = CATALOGUE.filter((entry) => entry.kind === kind).map((entry) => entry.id);
  const choices = [...ids, ...(kind === "chat" ? ["the path of a .gguf file"] : [])];
  return new InputError(`"${id}" is not a local ${kind} model. Use ${choices.join(", or ")}.`);
}

export function kindOf(id: string): LocalKind | undefined {
  return entryOf(id)?.kind ?? (/\.gguf$/i.test(id) ? "chat" : undefined);
}

export function createLibrary({ dataDir, hubUrl, fetch }: Settings): Library {
  const pathOf = (id: string, file: string): string => join(dataDir, "models", id, basename(file));

  function placeOf(id: string): Installed {
    const kind = kindOf(id);
    if (!kind) throw unknownModel(id, "chat");
    const runtime = runtimeFolder(dataDir, kind);
    const entry = entryOf(id);
    if (entry) return { kind, runtime, files: entry.files.map((file) => pathOf(entry.id, file)) };
    const file = resolve(id.replace(/^~(?=[\\/])/, homedir));
    if (!existsSync(file)) throw new InputError(`There is no file at ${id}.`);
    return { kind, runtime, files: [file] };
  }

  return {
    async state(id) {
      const { kind, runtime, files } = placeOf(id);
      const sizes = await Promise.all([...files, ...files.map(partOf)].map(sizeOf));
      const bytes = sizes.reduce((sum, size) => sum + size, 0);
      return {
        id,
        kind,
        bytes,
        hasModel: files.every(existsSync),
        hasRuntime: existsSync(runtime),
      };
    },

    async download(id, signal) {
      const { kind, runtime } = placeOf(id);
      const entry = entryOf(id);
      for (const file of entry?.files ?? []) {
        const path = pathOf(id.toLowerCase(), file);
        const url = `${hubUrl}/${entry?.repository}/resolve/main/${file}`;
        if (!existsSync(path)) await downloadFile(url, path, { fetch, signal });
      }
      if (!existsSync(runtime)) await installRuntime(runtime, kind, signal);
    },

    async remove(id) {
      const entry = entryOf(id);
      if (entry) await rm(pathOf(entry.id, ""), { recursive: true, force: true });
    },

    find(id, kind) {
      if (kindOf(id) !== kind) throw unknownModel(id, kind);
      const place = placeOf(id);
      if ([place.runtime, ...place.files].every(existsSync)) return place;
      const where = kind === "chat" ? "in the model picker" : "where you chose it";
      throw new InputError(`${basename(id)} is not ready on this machine. Download it ${where}.`);
    },
  };
}
