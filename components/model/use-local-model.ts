import { useEffect, useState } from "react";
import { settled } from "@/components/ui/request";
import { useRequest } from "@/components/ui/use-request";
import type { LocalProgress } from "@/lib/models/local/catalogue";
import type { Result } from "@/lib/utils/result";

const POLL_MS = 400;

type Watched = {
  progress?: LocalProgress;
  error?: string;
  act: (action: (id: string) => Promise<Result<void>>) => Promise<void>;
};

/** What the server has of one local model, kept fresh while it downloads. */
export function useLocalModel(id: string): Watched {
  const [asked, setAsked] = useState(0);
  const [refusal, setRefusal] = useState<string>();
  const { value, error, loading } = useRequest<LocalProgress>(`/api/models/local?n=${asked}`, id);

  useEffect(() => {
    if (loading || !value?.isBusy) return;
    const timer = setTimeout(() => setAsked((count) => count + 1), POLL_MS);
    return () => clearTimeout(timer);
  }, [loading, value]);

  return {
    progress: value,
    error: refusal ?? error ?? value?.error,
    async act(action) {
      const result = await settled(action(id));
      setRefusal(result.ok ? undefined : result.error);
      setAsked((count) => count + 1);
    },
  };
}
