import type { TrackedCall } from "@/lib/domain/call-tracker";
import type { EndStatus, EventOf } from "@/lib/domain/event";
import type { Usage } from "@/lib/domain/model";
import type { Reaction } from "@/lib/domain/reactions";
import {
  binOf,
  type CountsBySubject,
  count,
  countsOf,
  INVENTED,
  RUNS,
  TOOL,
} from "@/lib/domain/tally";

export type EndedCall = Pick<TrackedCall, "start" | "mock"> & {
  end: EventOf<"call-end">;
  tool: string;
  name: string;
  attempts: number;
  injected: boolean;
  repaired: string[];
  latencyMs?: number;
  refused: string[];
};

type RunTally = {
  addCall: (call: EndedCall, reaction?: Reaction) => void;
  addReply: (usage: Usage) => void;
  end: (status: EndStatus) => CountsBySubject;
};

/** Counts one run. Every measure that Insights reads is named here. */
export function createRunTally(): RunTally {
  const tally: CountsBySubject = new Map();
  const run = countsOf(tally, RUNS);

  function report(measure: string, amount: number | undefined): void {
    if (amount === undefined) return;
    count(run, measure, Math.round(amount));
    count(run, `reported:${measure}`);
  }

  return {
    addCall(call, reaction) {
      const { outcome } = call.end;
      const counts = countsOf(tally, (outcome === "unknown-tool" ? INVENTED : TOOL) + call.tool);
      count(counts, "calls");
      if (call.name !== call.tool) count(counts, `name:${call.name}`);
      if (outcome !== "ok") count(counts, "failed");
      if (outcome !== "ok") count(counts, `outcome:${outcome}`);
      if (call.attempts > 1) count(counts, "retries", call.attempts - 1);
      if (call.mock) count(counts, "mocked");
      if (call.latencyMs !== undefined) count(counts, `ms:${binOf(call.latencyMs)}`);
      if (reaction) count(counts, `reaction:${reaction}`);
      if (call.injected) {
        count(counts, "struck");
        if (outcome !== "ok") count(counts, "injected");
        if (outcome !== "ok") count(counts, `injected:${outcome}`);
        // Arguments that an injected fault damaged must not count against the tool's parameters.
        return;
      }
      if (call.attempts > 1 && outcome === "ok") count(counts, "flaky");
      for (const field of call.refused) count(counts, `refused:${field}`);
      for (const field of call.repaired) {
        if (!call.refused.includes(field)) count(counts, `repaired:${field}`);
      }
    },

    addReply({ inputTokens, outputTokens, costUsd }) {
      count(run, "replies");
      report("input", inputTokens);
      report("output", outputTokens);
      report("nanoUsd", costUsd === undefined ? undefined : costUsd * 1e9);
    },

    end(status) {
      count(run, "runs");
      if (status === "completed") count(run, "completed");
      return tally;
    },
  };
}
