import { useRequest } from "@/components/api/use-request";
import { useProject } from "./store";

/** For routes that read the project on the server. It waits for a save, and asks again after each. */
export function useSavedRequest<Value>(
  url: string | undefined,
  body: unknown,
): ReturnType<typeof useRequest<Value>> {
  const isSaved = useProject(({ saveState }) => saveState.status === "saved");
  const answer = useRequest<Value>(isSaved ? url : undefined, body);
  return url === undefined
    ? { loading: false }
    : { ...answer, loading: answer.loading || !isSaved };
}
