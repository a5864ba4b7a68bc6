import { PassThrough } from "node:stream";
import type { StepReply } from "@/lib/domain/model";
import { yieldToRequests } from "@/lib/utils/event-loop";
import { decompressed } from "../network/outbound-fetch";
import { createFailureReporter } from "./failure-reporter";
import type { RequestKeys } from "./hide-keys";
import type { ModelRequest, ModelResponse } from "./middleware";
import { createBodyParser } from "./parse-body";
import { createReplyReader, type ReplyReader } from "./read-reply";
import type { TurnEnding } from "./recorded-turn";
import type { OpenStep, Stitcher } from "./stitcher";

/** Reading waits this long, so that the agent's bytes go first. */
const READ_DELAY_MS = 15;

type Exchange = {
  /** The request as the model gets it. Undefined if it is not a JSON object. */
  request: () => Promise<ModelRequest | undefined>;
  /** The request as the agent sent it, if a middleware may have changed it. */
  original?: ModelRequest;
  /** The request's credentials, which are hidden in all that is stored. */
  keys: () => RequestKeys;
  signal: AbortSignal;
};

export type Recording = {
  /** Gives the same response, and records it while it is read. Recording never fails or delays it. */
  record: (exchange: Exchange, response: Promise<ModelResponse>) => Promise<ModelResponse>;
  parseBody: ReturnType<typeof createBodyParser>;
  close: (ending?: TurnEnding) => Promise<void>;
};

type Task = (time: number) => unknown;

/** Does tasks later, one at a time and in order. Each gets the time at which it was added. */
function createQueue(): (task: Task) => void {
  const tasks: [Task, number][] = [];
  let isScheduled = false;
  const report = createFailureReporter();

  async function drain(): Promise<void> {
    while (tasks.length > 0) {
      for (const [task, time] of tasks.splice(0)) {
        try {
          await task(time);
        } catch (error) {
          report(error);
        }
      }
      await yieldToRequests();
    }
    isScheduled = false;
  }

  return (task) => {
    tasks.push([task, performance.now()]);
    if (!isScheduled) setTimeout(drain, READ_DELAY_MS);
    isScheduled = true;
  };
}

/** One queue orders all of a session's work, so a reply is always read before the request that follows it. */
export function createRecording(stitcher: Stitcher): Recording {
  const later = createQueue();

  async function record(
    exchange: Exchange,
    pending: Promise<ModelResponse>,
  ): Promise<ModelResponse> {
    const { signal } = exchange;
    let isCancelled = false;
    let step: OpenStep | undefined;
    let reader: ReplyReader | undefined;
    let settle: (reply?: StepReply) => void = () => {};
    const recorded = new Promise<StepReply | undefined>((resolve) => {
      settle = resolve;
    });

    async function finish(time: number): Promise<void> {
      const [ending, read] = [step, reader];
      [step, reader] = [undefined, undefined];
      try {
        const reply = await read?.end();
        ending?.end(reply, { time, isCancelled });
        settle(reply?.reply);
      } finally {
        settle();
      }
    }

    later(async (time) => {
      const request = await exchange.request();
      step = request && stitcher.begin({ ...exchange, request, keys: exchange.keys() }, time);
    });
    const response = await pending.catch((error: unknown) => {
      later(finish);
      throw error;
    });
    later(() => {
      reader = step && createReplyReader(step, response);
    });

    function read(bytes: Uint8Array, time: number): Promise<void> | undefined {
      // An agent may go on as soon as it has the last event, before the connection closes.
      return reader?.feed(bytes, time) ? finish(time) : undefined;
    }

    const encoding = response.headers["content-encoding"];
    const compressed = encoding ? new PassThrough() : undefined;
    async function readCompressed(source: PassThrough): Promise<void> {
      for await (const bytes of decompressed(source, String(encoding))) {
        await opened;
        await read(bytes, performance.now());
      }
    }
    const opened = compressed && new Promise(later);
    // Broken compressed data just ends the reply, which is then recorded as interrupted.
    const decompressing = compressed && readCompressed(compressed).catch(() => {});

    async function* tap(): AsyncGenerator<Uint8Array> {
      try {
        for await (const bytes of response.body) {
          if (compressed) compressed.write(bytes);
          else later((time) => read(bytes, time));
          yield bytes;
        }
      } finally {
        isCancelled = signal.aborted;
        compressed?.end();
        later(async (time) => {
          await decompressing;
          await finish(time);
        });
      }
    }
    return { ...response, body: tap(), recorded };
  }

  return {
    record,
    parseBody: createBodyParser(),
    close: (ending) => new Promise((resolve) => later(() => resolve(stitcher.close(ending)))),
  };
}
