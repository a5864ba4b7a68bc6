import type { Estimate } from "@/lib/domain/experiment";
import { formatCost } from "@/lib/trace/format";
import { listed, plural } from "@/lib/utils/phrases";

export function describeEstimate({ trials, modelCalls, costUsd, mocked }: Estimate): string {
  const cost = costUsd === undefined ? "" : ` and ${formatCost(costUsd)}`;
  const mocks = mocked.length > 0 ? ` Mocks answer for ${listed(mocked)}.` : "";
  return `${plural(trials, "trial")}, about ${plural(modelCalls.likely, "model call")}${cost}.${mocks}`;
}
