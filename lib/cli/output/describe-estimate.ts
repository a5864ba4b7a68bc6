import type { Estimate } from "@/lib/domain/experiment";
import { formatCost } from "@/lib/trace/format";
import { listed, plural } from "@/lib/utils/phrases";
import { wantsNative } from "../flags/native-flag";

export function describeEstimate(estimate: Estimate): string {
  const { trials, modelCalls, costUsd, unpriced, mocked, withheld = [] } = estimate;
  const unknown =
    unpriced.length > 0 ? " A model's price is unknown, so its cost is left out." : "";
  const cost = costUsd === undefined ? "" : ` and ${formatCost(costUsd)}`;
  const how = wantsNative() ? " To run them for real, add --read-only or --allow-writes." : "";
  const mocks = mocked.length > 0 ? ` Mocks answer for ${listed(mocked)}.${how}` : "";
  const kept =
    withheld.length > 0
      ? ` Calls to ${listed(withheld)} are graded and kept from your agent. Let it run them with --read-only or --allow-writes.`
      : "";
  return `${plural(trials, "trial")}, about ${plural(modelCalls.likely, "model call")}${cost}.${unknown}${mocks}${kept}`;
}
