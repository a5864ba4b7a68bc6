import { z } from "zod";
import type { LocalProgress } from "@/lib/models/local/catalogue";
import { messageOf } from "@/lib/utils/errors";
import { checkInput } from "../check-input";
import type { LocalConfig } from "../config";
import { openLocal } from "./open-model";

/** An id is the catalogue's, or the path of a GGUF file. */
export type LocalModels = {
  progress: (id: unknown) => Promise<LocalProgress>;
  /** Returns at once. The download goes on, whoever is watching. */
  download: (id: unknown) => void;
  /** Keeps what has come, for the next download to resume. */
  cancel: (id: unknown) => Promise<void>;
  remove: (id: unknown) => Promise<void>;
  close: () => Promise<void>;
};

const idOf = (given: unknown): string => checkInput(z.string(), given, "The model");

export function createLocalModels(config: LocalConfig): LocalModels {
  const { library, host } = openLocal(config);
  const downloads = new Map<string, { stopper: AbortController; ended: Promise<void> }>();
  const errors = new Map<string, string>();

  async function cancel(given: unknown): Promise<void> {
    const download = downloads.get(idOf(given));
    download?.stopper.abort();
    await download?.ended;
  }

  return {
    cancel,

    async progress(given) {
      const id = idOf(given);
      const activity = { isBusy: downloads.has(id), error: errors.get(id) };
      return { ...(await library.state(id)), ...activity };
    },

    download(given) {
      const id = idOf(given);
      if (downloads.has(id)) return;
      errors.delete(id);
      const stopper = new AbortController();
      const ended = library
        .download(id, stopper.signal)
        .catch((error) => void (stopper.signal.aborted || errors.set(id, messageOf(error))))
        .finally(() => downloads.delete(id));
      downloads.set(id, { stopper, ended });
    },

    async remove(given) {
      await cancel(given);
      errors.delete(idOf(given));
      await library.remove(idOf(given));
    },

    async close() {
      await Promise.all([...downloads.keys()].map(cancel));
      host.close();
    },
  };
}
