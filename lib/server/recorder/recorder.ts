import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { RecorderAddress } from "@/lib/domain/captured";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { newToken } from "@/lib/store/ids";
import type { RecorderStore, StoredAddress } from "@/lib/store/recorder-store";
import type { RunWriter } from "@/lib/store/runs/run-writer";
import { InputError, messageOf } from "@/lib/utils/errors";
import type { Projects } from "../projects/projects";
import { createToolCapture } from "./captured-tools";
import { createFailureReporter } from "./failure-reporter";
import { deliver, errorResponse, type ProxyTarget, proxy } from "./proxy";
import type { TurnEnding } from "./recorded-turn";
import { createRecording } from "./recording";
import { createStitcher } from "./stitcher";
import { parseUpstream, type Upstreams, upstreamUrl } from "./upstream";

export const RECORDER_PATH = "/record/";
const ADDRESS = /^\/record\/([\w-]+)\/(\w+)([/?].*)?$/;
/** A lasting address has one upstream. Some clients expect a base URL to end in this. */
const ONLY_UPSTREAM = "v1";
/** How soon a server notices that another server has removed an address. */
const RECHECK_MS = 5_000;

export type SessionOptions = Pick<ProxyTarget, "middlewares"> & {
  projectId: string;
  upstreams: Upstreams;
  /** Starts the log of each of the session's runs. */
  openLog?: RunWriter["open"];
  /** Whether the tools that the agent sends become the project's tools. They do unless this is false. */
  capturesTools?: boolean;
};

export type Session = {
  /** Each upstream is at this URL followed by its name. */
  url: string;
  /** Ends the open turns, and resolves once everything is stored. */
  close: (ending?: TurnEnding) => Promise<void>;
};

type OpenSession = Pick<ProxyTarget, "recording" | "middlewares"> &
  Pick<Session, "close"> & {
    upstreams: Upstreams;
    /** For a lasting address: when the database last confirmed it. */
    checkedAt?: number;
  };

export type Recorder = {
  /** Opens an address on this machine's loopback, which lasts until it is closed. */
  open: (options: SessionOptions) => Promise<Session>;
  /** The middlewares of a project's own addresses. */
  middlewaresOf: (projectId: string) => SessionOptions["middlewares"];
  /** Answers a request whose path starts with `RECORDER_PATH`. */
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** Lasting addresses, which the web server serves. */
  addresses: {
    list: (projectId: string) => Promise<RecorderAddress[]>;
    /** Gives the project's address for this base URL, which is made if there is none. */
    ensure: (projectId: string, upstream: string) => Promise<RecorderAddress>;
    remove: (path: string) => Promise<void>;
  };
  /**
   * The agent that the command line named, by `watch` or `--agent`. It is never read from stored
   * data. A `command` that is one string is run by the shell.
   */
  watched?: { projectId: string; command: string[] | string; folder: string; timeoutMs?: number };
  close: () => Promise<void>;
};

type RecorderParts = {
  addresses: RecorderStore;
  projects: Pick<Projects, "get" | "save">;
  sandbox: Sandbox;
  openLog: RunWriter["open"];
  middlewaresOf?: Recorder["middlewaresOf"];
};

function addressOf({ token, upstream, created_at }: StoredAddress): RecorderAddress {
  return { path: `${RECORDER_PATH}${token}/${ONLY_UPSTREAM}`, upstream, createdAt: created_at };
}

export function createRecorder(parts: RecorderParts): Recorder {
  const { addresses, middlewaresOf = () => undefined } = parts;
  const sessions = new Map<string, OpenSession>();
  let loopback: Promise<Server> | undefined;

  function startSession(token: string, options: SessionOptions): OpenSession {
    const { projectId, upstreams, middlewares } = options;
    const report = createFailureReporter();
    const openLog: RunWriter["open"] = (...given) => {
      const log = (options.openLog ?? parts.openLog)(...given);
      log.failed.addEventListener("abort", () => report(log.failed.reason));
      return log;
    };
    const capture =
      options.capturesTools === false ? undefined : createToolCapture(projectId, parts);
    const recording = createRecording(
      createStitcher({ projectId, openLog, onSetup: capture?.add }),
    );
    async function close(ending?: TurnEnding): Promise<void> {
      sessions.delete(token);
      await recording.close(ending);
      await capture?.flush();
    }
    const session = { upstreams, middlewares, recording, close };
    sessions.set(token, session);
    return session;
  }

  async function loadSession(token: string): Promise<OpenSession | undefined> {
    const stored = await addresses.get(token);
    if (!stored) return void (await sessions.get(token)?.close());
    const session =
      sessions.get(token) ??
      startSession(token, {
        projectId: stored.project_id,
        upstreams: new Map([[ONLY_UPSTREAM, new URL(stored.upstream)]]),
        middlewares: middlewaresOf(stored.project_id),
      });
    session.checkedAt = Date.now();
    return session;
  }

  function findSession(token: string): OpenSession | Promise<OpenSession | undefined> {
    const session = sessions.get(token);
    if (session?.checkedAt && Date.now() > session.checkedAt + RECHECK_MS) {
      session.checkedAt = Date.now();
      // The agent does not wait for the database, and goes on working if it is down.
      loadSession(token).catch(() => {});
    }
    return session ?? loadSession(token);
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, token = "", name = "", rest = ""] = ADDRESS.exec(request.url ?? "") ?? [];
    try {
      const session = await findSession(token);
      const base = session?.upstreams.get(name);
      // A browser would show the provider's page with this server's origin, and send it our cookie.
      const isPage =
        request.headers["sec-fetch-dest"] && request.headers["sec-fetch-dest"] !== "empty";
      const url = base && !isPage && upstreamUrl(base, rest);
      const ownPath = `${RECORDER_PATH}${token}/${name}`;
      if (url && session) return await proxy(request, response, { ...session, base, ownPath, url });
      const message = "Whetstone has no such recorder address. It may have been removed.";
      await deliver(errorResponse(404, message), response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else await deliver(errorResponse(500, `Whetstone's recorder: ${messageOf(error)}`), response);
    }
  }

  async function listen(): Promise<Server> {
    // An agent may leave its connection idle for as long as its tools take.
    const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, handle);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  return {
    handle,
    middlewaresOf,

    async open(options) {
      loopback ??= listen();
      const { port } = (await loopback).address() as AddressInfo;
      const token = newToken();
      const { close } = startSession(token, options);
      return { url: `http://127.0.0.1:${port}${RECORDER_PATH}${token}`, close };
    },

    addresses: {
      list: async (projectId) => (await addresses.list(projectId)).map(addressOf),

      async ensure(projectId, given) {
        const { href, username, search } = parseUpstream(given.trim(), "The provider's base URL");
        if (username || search) {
          throw new InputError(
            "The provider's base URL is stored, so it cannot hold a password or a query. Let the agent send those.",
          );
        }
        const upstream = href.replace(/\/+$/, "");
        const known = (await addresses.list(projectId)).find((each) => each.upstream === upstream);
        return addressOf(known ?? (await addresses.create(projectId, upstream)));
      },

      async remove(path) {
        const [, token = ""] = ADDRESS.exec(path) ?? [];
        await addresses.remove(token);
        if (sessions.get(token)?.checkedAt) await loadSession(token);
      },
    },

    async close() {
      await Promise.all([...sessions.values()].map((session) => session.close()));
      (await loopback)?.close().closeAllConnections();
    },
  };
}
