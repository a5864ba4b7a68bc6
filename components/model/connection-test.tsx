import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import type { ModelSettings } from "@/lib/domain/model";

type Props = { settings: ModelSettings; disabled: boolean };

export function ConnectionTest({ settings, disabled }: Props): ReactNode {
  const { mutate, data, error, isIdle, isPending } = useMutation(
    queries.models.test.mutationOptions(),
  );

  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center gap-2.5">
        <Button disabled={disabled} onClick={() => isPending || mutate(settings)}>
          Test connection
        </Button>
        <p role="status" className="flex items-center gap-1 text-faint text-xs">
          {isPending && <Spinner label="Waiting for the model" />}
          {isIdle && "Sends one short message."}
          {data && (
            <span className="flex items-center gap-1 text-success">
              <CircleCheck /> Answered in {data.ms.toLocaleString("en")} ms
            </span>
          )}
        </p>
      </div>
      <ErrorCallout error={error} />
    </div>
  );
}
