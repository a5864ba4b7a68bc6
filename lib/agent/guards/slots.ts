import pLimit from "p-limit";
import type { AbortScope } from "../abort-scope";

type SlotHolder = {
  /** Resolves with the slot held, or when the scope ends, which also frees it. */
  take: (onWait?: () => void) => Promise<unknown>;
  /** A caller gives up its slot while its children run, because it would deadlock if all slots were taken. */
  releasedDuring: <Value>(work: Promise<Value>) => Promise<Value>;
};

/** The cap on handlers running at once. */
export type Slots = { holder: (scope: AbortScope) => SlotHolder };

export function createSlots(size: number): Slots {
  const limit = pLimit(size);

  function holder(scope: AbortScope): SlotHolder {
    let release = (): void => {};
    let awaitedChildren = 0;
    scope.signal.addEventListener("abort", () => release());

    const take: SlotHolder["take"] = (onWait) => {
      if (scope.failure()) return Promise.resolve();
      if (limit.activeCount + limit.pendingCount >= size) onWait?.();
      return new Promise<void>((taken) => {
        const released = new Promise<void>((resolve) => {
          release = () => {
            resolve();
            taken();
          };
        });
        limit(() => {
          taken();
          return released;
        });
      });
    };

    return {
      take,
      async releasedDuring(work) {
        awaitedChildren++;
        release();
        const value = await work;
        if (--awaitedChildren === 0) await take();
        return value;
      },
    };
  }

  return { holder };
}
