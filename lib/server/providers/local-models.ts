import type { LocalProgress } from "@/lib/domain/local-model";
import { messageOf } from "@/lib/utils/errors";
import type { LocalConfig } from "../config";
import { openLocal } from "./open-model";

/** An id is the catalogue's, or the path of a GGUF file. */
export type LocalModels = {
  progress: (id: string) => Promise<LocalProgress>;
  /** Returns at once. The download continues in the background. */
  download: (id: string) => void;
  /** Keeps the partial file, so that the next download can resume. */
  cancel: (id: string) => Promise<void>;
  remove: (id: string) => Promise<void>;
  close: () => Promise<void>;
};

export function createLocalModels(config: LocalConfig): LocalModels {
  const { library, host } = openLocal(config);
  const downloads = new Map<string, { stopper: AbortController; ended: Promise<void> }>();
  const errors = new Map<string, string>();

  async function cancel(id: string): Promise<void> {
    const download = downloads.get(id);
    download?.stopper.abort();
    await download?.ended;
  }

  return {
    cancel,

    async progress(id) {
      const activity = { isBusy: downloads.has(id), error: errors.get(id) };
      return { ...(await library.state(id)), ...activity };
    },

    download(id) {
      if (downloads.has(id)) return;
      errors.delete(id);
      const stopper = new AbortController();
      const ended = library
        .download(id, stopper.signal)
        .catch((error) => void (stopper.signal.aborted || errors.set(id, messageOf(error))))
        .finally(() => downloads.delete(id));
      downloads.set(id, { stopper, ended });
    },

    async remove(id) {
      await cancel(id);
      errors.delete(id);
      await library.remove(id);
    },

    async close() {
      await Promise.all([...downloads.keys()].map(cancel));
      host.close();
    },
  };
}
