import { useState } from "react";
import type { Result } from "@/lib/utils/result";
import { settled } from "./request";

export type Action = {
  /** Resolves with the value, or with nothing once `error` says why. */
  act: <Value>(action: () => Promise<Result<Value>>) => Promise<Value | undefined>;
  busy: boolean;
  error?: string;
};

/** Calls server actions, and keeps how the last one stands. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "act">>({ busy: false });
  return {
    ...state,
    async act(action) {
      setState({ busy: true });
      const result = await settled(action());
      setState({ busy: false, error: result.ok ? undefined : result.error });
      return result.ok ? result.value : undefined;
    },
  };
}
