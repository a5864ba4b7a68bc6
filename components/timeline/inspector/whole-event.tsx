import { type ReactNode, use, useEffect, useState } from "react";
import { Callout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import type { RunEvent } from "@/lib/domain/event";
import type { Result } from "@/lib/utils/result";
import { ViewerActionsContext } from "../viewer-actions";

type Props = { runId: string; seq: number; children: (event: RunEvent) => ReactNode };

/** Loads the full event, where the viewer has it without its request body or its large result. */
export function WholeEvent({ runId, seq, children }: Props): ReactNode {
  const { loadEvent } = use(ViewerActionsContext);
  const [loaded, setLoaded] = useState<Result<RunEvent>>();
  useEffect(() => {
    let wanted = true;
    loadEvent?.(runId, seq).then((result) => wanted && setLoaded(result));
    return () => {
      wanted = false;
      setLoaded(undefined);
    };
  }, [loadEvent, runId, seq]);

  if (!loaded) return <Spinner className="text-faint" />;
  return loaded.ok ? children(loaded.value) : <Callout tone="failure">{loaded.error}</Callout>;
}
