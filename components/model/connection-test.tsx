import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "@/components/api/request";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Spinner } from "@/components/ui/spinner";
import type { ModelSettings } from "@/lib/domain/model";
import type { Result } from "@/lib/utils/result";

type Props = { settings: ModelSettings; disabled: boolean };

export function ConnectionTest({ settings, disabled }: Props): ReactNode {
  const [test, setTest] = useState<Result<{ ms: number }> | "running">();
  const result = test === "running" ? undefined : test;

  async function run(): Promise<void> {
    if (test === "running") return;
    setTest("running");
    setTest(await request("/api/models/test", { body: settings }));
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center gap-2.5">
        <Button disabled={disabled} onClick={run}>
          Test connection
        </Button>
        <p role="status" className="flex items-center gap-1 text-faint text-xs">
          {test === "running" && <Spinner label="Waiting for the model" />}
          {test === undefined && "Sends one short message."}
          {result?.ok && (
            <span className="flex items-center gap-1 text-success">
              <CircleCheck /> Answered in {result.value.ms.toLocaleString("en")} ms
            </span>
          )}
        </p>
      </div>
      {result?.ok === false && (
        <Callout tone="failure">
          <InlineCode text={result.error} />
        </Callout>
      )}
    </div>
  );
}
