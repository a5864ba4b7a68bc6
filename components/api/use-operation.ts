import { useMutation } from "@tanstack/react-query";

export type OperationState = {
  /** Resolves with what the work gives, or with nothing once `error` says why it failed. */
  run: <Value>(work: () => Promise<Value>) => Promise<Value | undefined>;
  busy: boolean;
  error?: string;
};

/** For buttons and forms: does work that calls operations, and keeps how the last attempt went. */
export function useOperation(): OperationState {
  const { mutateAsync, isPending, error } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
  });
  return {
    run: <Value>(work: () => Promise<Value>) =>
      (mutateAsync(work) as Promise<Value>).catch(() => undefined),
    busy: isPending,
    error: error?.message,
  };
}
