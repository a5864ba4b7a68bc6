import { type Action, useAction } from "@/components/api/use-action";
import { useProject } from "./store";

const UNSAVED = {
  ok: false,
  error: "The project could not be saved, so nothing was done.",
} as const;

/** For actions that read the project on the server, which must first have it as it stands. */
export function useSavedAction(): Action {
  const saveNow = useProject((state) => state.saveNow);
  const { act, ...state } = useAction();
  return { ...state, act: (action) => act(async () => ((await saveNow()) ? action() : UNSAVED)) };
}
