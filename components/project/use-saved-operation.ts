import { type OperationState, useOperation } from "@/components/api/use-operation";
import { useProject } from "./store";

/** As `useOperation`, for operations that read the project on the server: it saves the project first. */
export function useSavedOperation(): OperationState {
  const saveNow = useProject((state) => state.saveNow);
  const { run, ...state } = useOperation();
  return {
    ...state,
    run: (work) =>
      run(async () => {
        if (await saveNow()) return work();
        throw new Error("The project could not be saved, so nothing was done.");
      }),
  };
}
