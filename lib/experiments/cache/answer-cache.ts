import type { Json } from "@/lib/domain/json";
import type { Model, ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import { CACHED_ANSWER } from "@/lib/domain/notice";
import type { ToolSpec } from "@/lib/domain/tool";
import { endpointOf, needsKey } from "@/lib/models/providers";
import { type AnswerStore, LONGEST_KEPT_MS, type StoredAnswer } from "@/lib/store/answer-store";
import { formatDuration } from "@/lib/trace/format";
import { memoized } from "@/lib/utils/collections";
import { hashOf } from "@/lib/utils/hash";
import { stringifyRequest } from "@/lib/utils/request-json";

/** A server of the user's own may be restarted with other weights under the same address and id. */
const OWN_SERVER_KEPT_MS = 3 * 60 * 60 * 1000;

export type CachedModel = {
  settings: ModelSettings;
  /** The model without a budget. It only builds request bodies here, and sends nothing. */
  model: Model;
  /** The credentials, since a gateway may choose the model by them. Only a hash is stored. */
  key: unknown;
};

type CacheUse = {
  /** Ask the model even if the cache has an answer, and replace that answer. */
  refreshes?: boolean;
  /** The caller has capped the output on purpose, and needs only the start of a reply. */
  keepsCutReplies?: boolean;
  /** Time spent on the cache, which is no part of the model's latency. */
  onWait?: (ms: number) => void;
};

/**
 * Puts the cache in front of `live`, for one conversation. A request that it makes a second time
 * is a retry, and goes to the model.
 */
export type AnswerCache = (live: Model, cached: CachedModel, use?: CacheUse) => Model;

const toolHash = memoized(({ name, description, inputSchema }: ToolSpec): string =>
  hashOf([name, description, inputSchema]),
);
const toolsHash = memoized((tools: ToolSpec[]): string => hashOf(tools.map(toolHash)));

/** Finds the candidates without building the body, which would slow every request that is new. */
function requestHashOf({ settings, key }: CachedModel, request: StepRequest): string {
  const { system, messages, tools } = request;
  const model = [settings.provider, endpointOf(settings), settings.id, key];
  return hashOf([model, system, messages, toolsHash(tools)]);
}

/** The body that the model would send. Throwing from `onRequest` ends the step before it does. */
async function bodyOf(model: Model, request: StepRequest): Promise<Json | undefined> {
  let built: Json | undefined;
  await model.step({
    ...request,
    onRequest(body) {
      built = body;
      throw new Error("The request was only built.");
    },
  });
  return built;
}

function isWorthKeeping({ error, finish, parts }: StepReply, use: CacheUse): boolean {
  if (error || parts.length === 0) return false;
  if (finish === "length") return use.keepsCutReplies === true;
  const isBroken = parts.some((part) => part.type === "call" && (part.truncated || part.rejected));
  return !isBroken && (finish === "stop" || finish === "tool-calls");
}

/** It has no usage, so that no figure counts its tokens or cost again. */
function replyFrom({ reply, answeredAt }: StoredAnswer): StepReply {
  const age = formatDuration(Math.max(1000, Date.now() - answeredAt));
  const message = `The model answered this same request ${age} ago, so it was not sent again.`;
  const notice = { from: "guard", kind: CACHED_ANSWER, message } as const;
  return { ...reply, usage: {}, notices: [notice, ...reply.notices] };
}

export function createAnswerCache(store: AnswerStore): AnswerCache {
  /** By request hash. The same request from another arm waits for this answer. None rejects. */
  const underWay = new Map<string, Promise<unknown>>();

  async function lookUp(
    requestHash: string,
    { model, settings }: CachedModel,
    request: StepRequest,
    use: CacheUse,
  ): Promise<StepReply | undefined> {
    const oldest = Date.now() - (needsKey(settings) ? LONGEST_KEPT_MS : OWN_SERVER_KEPT_MS);
    const answers = (await store.find(requestHash)).filter(
      ({ answeredAt, reply }) =>
        answeredAt >= oldest && (reply.finish !== "length" || use.keepsCutReplies),
    );
    const body = answers.length > 0 ? await bodyOf(model, request) : undefined;
    if (body === undefined) return undefined;
    const wanted = hashOf(body, stringifyRequest);
    const answer = answers.find(({ bodyHash }) => bodyHash === wanted);
    if (answer) request.onRequest(body);
    return answer && replyFrom(answer);
  }

  async function askAndSave(
    requestHash: string,
    live: Model,
    request: StepRequest,
    use: CacheUse,
  ): Promise<StepReply> {
    // A provider that refuses a body is sent another, and the next process may begin with either.
    const bodyHashes = new Set<string>();
    const reply = await live.step({
      ...request,
      onRequest(body) {
        bodyHashes.add(hashOf(body, stringifyRequest));
        request.onRequest(body);
      },
    });
    if (!isWorthKeeping(reply, use)) return reply;
    const { usage: _, notices, ...rest } = reply;
    const kept = { ...rest, notices: notices.filter(({ from }) => from === "quirk") };
    const began = performance.now();
    await Promise.all(
      [...bodyHashes].map((bodyHash) =>
        store.save({ requestHash, bodyHash, answeredAt: Date.now(), reply: kept }),
      ),
    );
    use.onWait?.(performance.now() - began);
    return reply;
  }

  return (live, cached, use = {}) => {
    // The matcher answers faster than the database.
    if (cached.settings.provider === "builtin") return live;
    const asked = new Set<string>();

    async function answer(hash: string, request: StepRequest): Promise<StepReply> {
      if (use.refreshes || asked.has(hash)) return askAndSave(hash, live, request, use);
      asked.add(hash);
      const began = performance.now();
      await underWay.get(hash);
      const found = await lookUp(hash, cached, request, use);
      use.onWait?.(performance.now() - began);
      return found ?? askAndSave(hash, live, request, use);
    }

    return {
      step(request) {
        const hash = requestHashOf(cached, request);
        const reply = answer(hash, request);
        const ended: Promise<unknown> = Promise.allSettled([reply]).then(
          () => underWay.get(hash) === ended && underWay.delete(hash),
        );
        underWay.set(hash, ended);
        return reply;
      },
    };
  };
}
