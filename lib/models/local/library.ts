import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { LocalKind, LocalState } from "@/lib/domain/local-model";
import type { Fetch } from "@/lib/domain/network-access";
import { InputError } from "@/lib/utils/errors";
import { CATALOGUE, entryOf } from "./catalogue";
import { downloadFile, partialPath, sizeOf } from "./download-file";
import { installRuntime, runtimeFolder } from "./install-runtime";

export type ModelFiles = { kind: LocalKind; runtime: string; files: string[] };

/** The models and runtimes in the data folder. An id is the catalogue's, or the path of a GGUF file. */
export type ModelLibrary = {
  state: (id: string) => Promise<LocalState>;
  /** Downloads the model and its runtime, if they are missing. */
  download: (id: string, signal: AbortSignal) => Promise<void>;
  /** Deletes downloaded files only, never a file that the user named. */
  remove: (id: string) => Promise<void>;
  /** If the model is not ready, throws an error that says what to do. */
  find: (id: string, kind: LocalKind) => ModelFiles;
};

type LibraryOptions = { dataDir: string; hubUrl: string; fetch: Fetch };

export function unknownModel(id: string, kind: LocalKind): InputError {
  const ids = CATALOGUE.filter((entry) => entry.kind === kind).map((entry) => entry.id);
  const choices = [...ids, ...(kind === "chat" ? ["the path of a .gguf file"] : [])];
  return new InputError(`"${id}" is not a local ${kind} model. Use ${choices.join(", or ")}.`);
}

export function kindOf(id: string): LocalKind | undefined {
  return entryOf(id)?.kind ?? (/\.gguf$/i.test(id) ? "chat" : undefined);
}

export function createModelLibrary({ dataDir, hubUrl, fetch }: LibraryOptions): ModelLibrary {
  const pathOf = (id: string, file: string): string => join(dataDir, "models", id, basename(file));

  function locate(id: string): ModelFiles {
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
      const { kind, runtime, files } = locate(id);
      const sizes = await Promise.all([...files, ...files.map(partialPath)].map(sizeOf));
      const bytes = sizes.reduce((sum, size) => sum + size, 0);
      const hasModel = files.every(existsSync);
      return { id, kind, bytes, hasModel, hasRuntime: existsSync(runtime) };
    },

    async download(id, signal) {
      const { kind, runtime } = locate(id);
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
      const place = locate(id);
      if ([place.runtime, ...place.files].every(existsSync)) return place;
      const where = kind === "chat" ? "in the model picker" : "where you chose it";
      throw new InputError(`${basename(id)} is not ready on this machine. Download it ${where}.`);
    },
  };
}
