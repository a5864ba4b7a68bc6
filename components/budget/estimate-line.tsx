import type { ReactNode } from "react";
import type { Estimate } from "@/lib/domain/experiment";
import { formatCost } from "@/lib/trace/format";
import { listed, plural } from "@/lib/utils/phrases";

function costText({ costUsd, unpriced, inputTokens }: Estimate): string {
  if (unpriced.length === 0) return costUsd ? `about ${formatCost(costUsd)}` : "no cost";
  return costUsd
    ? `about ${formatCost(costUsd)}, not counting ${listed(unpriced)}, whose price is unknown`
    : `about ${plural(inputTokens, "input token")}, at no known price`;
}

/** `otherwise` says why there is no estimate. */
type Props = { estimate: Estimate | undefined; otherwise?: string | false };

export function EstimateLine({ estimate, otherwise }: Props): ReactNode {
  if (!estimate) return <p className="text-muted">{otherwise}</p>;
  const { trials, modelCalls, mocked, withheld = [] } = estimate;
  const most =
    modelCalls.most > modelCalls.likely
      ? `, with up to ${plural(modelCalls.most, "model call")} if the model loops`
      : "";
  return (
    <div className="wrap-anywhere">
      <p className="font-medium">
        About {plural(modelCalls.likely, "model call")} · {costText(estimate)}
      </p>
      <p className="text-faint text-xs">
        {trials > 0 && `${plural(trials, "run")}${most}.`}
        {mocked.length > 0 && ` Mocks answer for ${listed(mocked)}.`}
        {withheld.length > 0 && ` Calls to ${listed(withheld)} are kept from your agent.`}
      </p>
    </div>
  );
}
