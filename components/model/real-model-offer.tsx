import { Download, KeyRound } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { sendCommand } from "@/components/keyboard/send-command";
import { useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import type { ModelSettings } from "@/lib/domain/model";
import { suggestedModel } from "@/lib/domain/suggested-models";
import { entryOf, formatSize, OFFERED_LOCAL_MODELS } from "@/lib/models/local/catalogue";
import { isProvider, originOf, PROVIDERS } from "@/lib/models/providers";
import { uniqueBy } from "@/lib/utils/collections";
import { LocalDownload } from "./local-download";
import { useKeys } from "./use-keys";

const HOSTED: ModelSettings[] = uniqueBy(
  Object.keys(PROVIDERS)
    .filter(isProvider)
    .map((provider) => ({ provider, id: suggestedModel(provider) ?? "" }))
    .filter(({ id }) => id),
  originOf,
);

/** The shortest ways from the matcher to a real model: a provider whose key is here, or a download. */
export default function RealModelOffer(): ReactNode {
  const { entries = [] } = useKeys();
  const { update } = useProjectActions();
  const [localId, setLocalId] = useState<string>();
  const choose = useCallback(
    (model: ModelSettings) =>
      update((project) => ({ ...project, model }), { label: "the choice of model" }),
    [update],
  );
  const chooseLocal = useCallback(
    () => localId && choose({ provider: "local", id: localId }),
    [choose, localId],
  );

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-1.5">
        {HOSTED.map((model) => {
          const key = entries.find(({ origin }) => origin === originOf(model));
          return (
            key && (
              <Button
                key={model.provider}
                size="sm"
                variant="primary"
                title={`With the key ${key.variable ? `in ${key.variable}` : "that you saved"}`}
                onClick={() => choose(model)}
              >
                <KeyRound /> Use {model.id}
              </Button>
            )
          );
        })}
        {OFFERED_LOCAL_MODELS.flatMap((id) => entryOf(id) ?? []).map(({ id, label, bytes }) => (
          <Button
            key={id}
            size="sm"
            aria-pressed={id === localId}
            className="aria-pressed:border-accent"
            onClick={() => setLocalId(id)}
          >
            <Download /> {label} <span className="font-normal text-faint">{formatSize(bytes)}</span>
          </Button>
        ))}
        <Button size="sm" onClick={() => sendCommand("model")}>
          Your own…
        </Button>
      </div>
      {localId && (
        <>
          <p className="text-muted text-xs">{entryOf(localId)?.hint}</p>
          <LocalDownload key={localId} id={localId} onReady={chooseLocal} />
        </>
      )}
    </div>
  );
}
