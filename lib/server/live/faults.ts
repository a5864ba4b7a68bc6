import { randomInt } from "node:crypto";
import { LRUCache } from "lru-cache";
import { sleep, systemClock } from "@/lib/agent/clock";
import { createFaultSchedule, type FaultSchedule } from "@/lib/agent/faults/fault-schedule";
import { pickCallDamage, pickRequestFault } from "@/lib/agent/faults/model-faults";
import type { Fault } from "@/lib/domain/fault";
import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { WireFormat } from "@/lib/models/providers";
import { readConversation, type SentConversation } from "@/lib/trace/transcripts/read-request";
import { shortHash } from "@/lib/trace/transcripts/reply-index";
import { isObject, parseJson, stringifyJson, textAt } from "@/lib/utils/json";
import type { CallNotice, Middleware, Middlewares } from "../recorder/middleware";
import { type ReplyCall, withCallsChanged } from "./change-calls";
import { cutOff, providerError } from "./failed-responses";
import { REQUEST_LAYOUTS } from "./request-layouts";
import { findResults, pickToolFaults, replaceResult, resultText } from "./result-faults";

/** One turn of the agent. A fault's `atMost` counts within it. */
type FaultedTurn = {
  schedule: FaultSchedule;
  /** The hash of the last request if that got no reply, so that a retry is known. */
  unanswered?: string;
  /** The calls of the last reply, by the agent's names for the tools. */
  calls: ReplyCall[];
};

/**
 * Injects faults into an agent's traffic. The agent runs its own tools, so a tool fault changes only
 * the result that the model gets. Without a seed, each turn draws its own. Goes before the editor.
 */
export function createFaultInjector(
  faults: Fault[],
  seed?: number,
): Required<Pick<Middlewares, "agentSide" | "providerSide">> {
  /** By the turn's question, and by the ids of its calls for requests that do not repeat the question. */
  const turns = new LRUCache<string, FaultedTurn>({ max: LIMITS.waitingTurns });
  /** Each later request repeats a result, which must then be replaced in the same way. */
  const replaced = new LRUCache<string, Fault>({ max: LIMITS.waitingTurns });
  const turnOfRequest = new WeakMap<AbortSignal, FaultedTurn>();

  function findTurn(sent: SentConversation): FaultedTurn {
    const key = shortHash(sent.question ?? sent.questionBeforeReply ?? "");
    const known = turns.get(`call ${sent.results[0]?.id}`) ?? turns.get(key);
    if (known && (sent.question === undefined || known.unanswered === sent.hash)) return known;
    const turn = {
      schedule: createFaultSchedule(faults, seed ?? randomInt(2 ** 31), []),
      calls: [],
    };
    turns.set(key, turn);
    return turn;
  }

  const injectToolFaults: Middleware = async (request, next) => {
    const { format, signal } = request;
    const sent = readConversation(request.body);
    const turn = findTurn(sent);
    turnOfRequest.set(signal, turn);
    const results = findResults(request.body, format).map((result, place) => ({
      id: textAt(result, REQUEST_LAYOUTS[format].results.idKey),
      key: resultKey(result, place, format),
    }));
    const resultNotices: CallNotice[] = [];
    let delayMs = 0;

    if (turn.unanswered !== sent.hash) {
      turn.schedule.observe({ type: "step-start", step: 0, toolChoice: "auto" });
      const newResults = results.slice(results.length - sent.results.length);
      for (const [place, call] of turn.calls.entries()) {
        const result = newResults.find(({ id }) => id && id === call.id) ?? newResults[place];
        if (!result) continue;
        const picked = pickToolFaults(turn.schedule, call);
        replaced.set(result.key, picked.fault);
        delayMs = Math.max(delayMs, picked.delayMs);
        resultNotices.push(...picked.notices.map((notice) => ({ place, notice })));
      }
    }
    turn.unanswered = sent.hash;
    if (delayMs > 0) await sleep(systemClock, delayMs, signal);

    const chosen = results.map(({ key }) => replaced.get(key));
    const body = chosen.some(Boolean) ? structuredClone(request.body) : request.body;
    for (const [place, result] of findResults(body, format).entries()) {
      if (chosen[place]) replaceResult(result, format, chosen[place]);
    }
    return next({
      ...request,
      body,
      overlay: { ...request.overlay, faults },
      resultNotices,
      callNotices: [],
    });
  };

  const injectModelFaults: Middleware = async (request, next) => {
    const { format, notices, callNotices, overlay, signal } = request;
    const turn = turnOfRequest.get(signal);
    if (!turn) return next(request);
    const failure = pickRequestFault(turn.schedule);
    const response = failure?.error.status
      ? providerError(format, failure.error)
      : await next(request);
    const isReply = response.status < 300;
    if (failure && (isReply || failure.error.status)) notices.push(failure.notice);
    if (!isReply) return response;
    if (failure) return cutOff(response);
    turn.unanswered = undefined;
    turn.calls = [];

    const change = (call: ReplyCall): Partial<ReplyCall> | undefined => {
      const toolId = overlay?.toolIds?.get(call.name) ?? call.name;
      const place = turn.calls.push({ ...call, name: toolId }) - 1;
      if (call.id) turns.set(`call ${call.id}`, turn);
      const damage = pickCallDamage(turn.schedule, { type: "call", ...call }, toolId);
      if (!damage) return undefined;
      const { damaged, notice } = damage;
      if (call.holdsText || isObject(parseJson(damaged.arguments ?? "{}"))) {
        callNotices?.push({ place, notice });
        return damaged;
      }
      const message = `The fault ${notice.kind} was not injected. This reply holds the arguments as an object, so they cannot be invalid JSON.`;
      notices.push({ from: "user", kind: "fault-not-injected", message });
      return undefined;
    };
    return withCallsChanged(response, format, { mightChange: () => true, change });
  };

  return { agentSide: [injectToolFaults], providerSide: [injectModelFaults] };
}

/** Not every server gives calls unique ids, so the content counts too, and the place if there is no id. */
function resultKey(result: JsonObject, place: number, format: WireFormat): string {
  const { idKey, contentKey } = REQUEST_LAYOUTS[format].results;
  return shortHash(stringifyJson([result[idKey] || place, resultText(result[contentKey] ?? "")]));
}
