import type { JsonObject } from "@/lib/domain/json";
import type { ModelSettings, StepReply } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import type { RunSetup } from "@/lib/domain/run";
import type { WireFormat } from "@/lib/models/providers";

/** What a middleware has laid over a request. It is stored with the run. */
export type Overlay = Partial<Pick<RunSetup, "variant" | "edits" | "faults">> & {
  /** For each renamed tool: the agent's own name for it, by the name that the model gets. */
  toolIds?: Map<string, string>;
};

/** A notice about one tool call. `place` counts the calls of its reply from 0. */
export type CallNotice = { place: number; notice: Notice };

/** An agent's request for a model's reply. It holds no header, and so no key. */
export type ModelRequest = {
  format: WireFormat;
  model: ModelSettings;
  streamed: boolean;
  /** Never change it in place. If the same object is passed on, the provider gets the agent's own bytes. */
  body: JsonObject;
  /** Aborts when the agent cancels the request. */
  signal: AbortSignal;
  overlay?: Overlay;
  /** Add to this list until the response's body ends. The notices are shown on the step. */
  notices: Notice[];
  /** About the earlier calls whose results this request carries. */
  resultNotices?: CallNotice[];
  /** About the calls of the reply. Like `notices`, it may grow until the response's body ends. */
  callNotices?: CallNotice[];
};

export type ModelResponse = {
  status: number;
  statusText?: string;
  /** With lower-case names. There is no `content-length` or `content-encoding`. */
  headers: Record<string, string | string[] | undefined>;
  /** Not compressed. An error in it breaks the connection to the agent. */
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** For middleware on the agent's side: the reply as recorded. It resolves after `body` was read to its end. */
  recorded?: Promise<StepReply | undefined>;
};

export type Send = (request: ModelRequest) => Promise<ModelResponse>;

/** May change the request, change the response, or answer without calling `next`. */
export type Middleware = (request: ModelRequest, next: Send) => Promise<ModelResponse>;

/** A request passes `agentSide` in order, is recorded, and then passes `providerSide`. */
export type Middlewares = {
  agentSide?: Middleware[];
  providerSide?: Middleware[];
  /** If this is given, a request to a model that cannot be read is refused, where it would pass unseen. */
  onUnreadRequest?: () => void;
};
