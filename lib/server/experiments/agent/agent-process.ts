import { LIMITS } from "@/lib/domain/limits";
import { kindOfName } from "@/lib/domain/secrets/names";
import { formatDuration } from "@/lib/trace/format";
import { maskKeys } from "@/lib/trace/share/mask";
import { messageOf } from "@/lib/utils/errors";
import { type ProcessGroup, spawnGroup } from "@/lib/utils/process-group";
import { type Environment, readEnvironment } from "../../config";
import { redirectAgent } from "../../recorder/agent-environment";
import type { Middlewares } from "../../recorder/middleware";
import type { Recorder, Session, SessionOptions } from "../../recorder/recorder";
import type { WatchedAgent } from "./watched-agent";

type AgentStart = Pick<SessionOptions, "openLog"> & {
  recorder: Pick<Recorder, "open">;
  agent: WatchedAgent;
  prompt: string;
  middlewares: Middlewares;
  /** Ends the agent and every process that it started. */
  signal: AbortSignal;
};

export type AgentExit = {
  /** Its runs stay open until the caller closes this. */
  session: Session;
  /** How it crashed or hung. Left out if it exited with status 0, or `signal` ended it. */
  problem?: string;
  /** A sentence that quotes the end of its standard error, with keys hidden. Empty if it wrote none. */
  stderr: string;
};

function quoteStderr(text: string, environment: Environment): string {
  // In an environment, PWD is the working directory and not a password.
  const secrets = Object.entries(environment).flatMap(([name, value]) =>
    value && name !== "PWD" && kindOfName(name) ? value : [],
  );
  return text && `Its standard error ends with:\n${maskKeys(secrets)(text)}`;
}

/** Runs the agent on one question, behind a recorder address of its own, until it has ended. */
export async function runAgent(start: AgentStart): Promise<AgentExit> {
  const { agent, prompt, middlewares, signal, openLog } = start;
  const { projectId, command, folder, timeoutMs = LIMITS.agentTrialSilenceMs } = agent;
  const environment = readEnvironment();
  const { upstreams, environmentFor } = redirectAgent(environment, folder);
  let group: ProcessGroup | undefined;
  let problem: string | undefined;
  let openRequests = 0;

  // The time spent waiting for a model, the budget or a rate limit is not the agent's.
  const silence = setTimeout(() => {
    if (openRequests > 0) return;
    problem = `The agent did not exit or call the model for ${formatDuration(timeoutMs)}, so it was stopped.`;
    void group?.stop();
  }, timeoutMs);
  const { agentSide = [] } = middlewares;
  const timed: Middlewares["agentSide"] = [
    (request, next) => {
      openRequests += 1;
      return next(request).finally(() => {
        openRequests -= 1;
        silence.refresh();
      });
    },
    ...agentSide,
  ];
  const session = await start.recorder.open({
    projectId,
    upstreams,
    openLog,
    capturesTools: false,
    middlewares: () => ({ ...middlewares, agentSide: timed }),
  });

  const stop = (): void => void group?.stop();
  signal.addEventListener("abort", stop);
  try {
    signal.throwIfAborted();
    const shell = typeof command === "string";
    const [program = "", ...args] = shell ? [command] : command;
    const env = {
      ...environmentFor(session.url),
      WHETSTONE_PROMPT: prompt,
    } as Environment as NodeJS.ProcessEnv;
    group = spawnGroup(program, args, {
      shell,
      env,
      cwd: folder,
      stdio: ["pipe", "ignore", "pipe"],
    });
    const { child, closed } = group;
    child.stdin?.end(`${prompt}\n`);
    const ending = await new Promise<string>((resolve, reject) => {
      child.on("error", reject);
      closed.then(resolve);
    });
    if (child.exitCode !== 0) problem ??= `The agent ${ending}.`;
  } catch (error) {
    problem = `The agent could not be started: ${messageOf(error)}`;
  }
  clearTimeout(silence);
  signal.removeEventListener("abort", stop);
  const stderr = quoteStderr(group?.stderr() ?? "", environment);
  return { session, stderr, problem: signal.aborted ? undefined : problem };
}
