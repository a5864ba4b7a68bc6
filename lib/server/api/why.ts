import { Estimate } from "@/lib/domain/experiment";
import { Choice, Explanation, WhyRequest, WhySpending } from "@/lib/domain/why";
import { operation, stable } from "./operation";

/** It brings the matcher's ranking with it, which most commands never need. */
const load = (): Promise<typeof import("../experiments/why")> => import("../experiments/why");

export const why = {
  estimate: operation
    .input(WhyRequest)
    .output(Estimate)
    .handler(async ({ context, input }) => (await load()).estimateWhy(input, context)),

  explain: stable("POST", "/api/why", "Find the words that decide which tool the model calls")
    .input(WhyRequest)
    .output(Explanation.extend(WhySpending.shape))
    .handler(async ({ context, input, signal }) =>
      (await load()).explainChoice(input, context, signal),
    ),

  choose: operation
    .input(WhyRequest)
    .output(Choice)
    .handler(async ({ context, input, signal }) =>
      (await load()).choiceWithEdits(input, context, signal),
    ),
};
