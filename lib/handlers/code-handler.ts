import type { Json, JsonObject } from "@/lib/domain/json";
import type { Source } from "@/lib/domain/source";
import type { Issue, ToolSpec } from "@/lib/domain/tool";
import type { HandlerContext } from "@/lib/domain/toolbox";
import type { Answer } from "@/lib/sandbox/protocol";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import type { Session } from "@/lib/sandbox/session";
import { keyInSource } from "@/lib/sandbox/tool-id";
import { uncheckable } from "@/lib/schema/issue-text";
import { issuesAfterEdits, withEditedDefaults } from "./edited-constraints";

export type CodeOptions = {
  sources: Source[];
  sandbox: Sandbox;
  seed: number;
  /** Earlier turns ran in another session, so their module state is lost. */
  continued?: boolean;
};

type CodeHandler = {
  validate: (tool: ToolSpec, input: Json) => Promise<Issue[]>;
  execute: (tool: ToolSpec, input: JsonObject, context: HandlerContext) => Promise<Answer<Json>>;
  close: () => void;
};

const LOST_EARLIER =
  "The code was loaded again, so what earlier turns kept in its variables is gone.";
const LOST_AFTER_STOP =
  "The code was loaded again after it was stopped, so what it kept in its variables is gone.";
const NO_SOURCE = "This tool's code is not among the run's sources.";

/** Holds one conversation's sandbox sessions: one for each source, opened at its first call. */
export function createCodeHandler({ sources, sandbox, seed, continued }: CodeOptions): CodeHandler {
  const sessions = new Map<string, Session>();
  // All conversations share a native process, which keeps its state.
  const reloaded = continued ? sources.filter((source) => !sandbox.runsNatively(source)) : [];
  const pendingNotices = new Map(reloaded.map(({ id }) => [id, LOST_EARLIER]));
  let isClosed = false;

  async function sessionOf({ place: { sourceId } }: ToolSpec): Promise<Session | undefined> {
    const source = sources.find(({ id }) => id === sourceId);
    if (!source) return undefined;
    const prepared = sessions.get(sourceId)?.isAlive() ? undefined : await sandbox.prepare(source);
    // Looked up again, since a parallel call may have opened it during the wait.
    const current = sessions.get(sourceId);
    if (!prepared || current?.isAlive()) return current;
    if (current) pendingNotices.set(sourceId, LOST_AFTER_STOP);
    const session = sandbox.open(prepared, seed);
    sessions.set(sourceId, session);
    if (isClosed) session.close();
    return session;
  }

  return {
    async validate(tool, input) {
      const session = await sessionOf(tool);
      const key = keyInSource(tool.id, tool.place.sourceId);
      const answer = await session?.request("validate", {
        tool: key,
        input: withEditedDefaults(tool, input),
      });
      if (answer?.ok) return issuesAfterEdits(tool, answer.value, input);
      return [uncheckable((answer?.error.message ?? NO_SOURCE).replace(/\.$/, ""))];
    },
    async execute(tool, input, context) {
      const { sourceId } = tool.place;
      const session = await sessionOf(tool);
      if (!session) return { ok: false, error: { message: NO_SOURCE } };
      const message = pendingNotices.get(sourceId);
      pendingNotices.delete(sourceId);
      if (message) context.onNotice({ from: "sandbox", kind: "state-lost", message });
      const request = {
        tool: keyInSource(tool.id, sourceId),
        input: withEditedDefaults(tool, input),
        callId: context.callId,
      };
      return session.request("execute", request, context);
    },
    close() {
      isClosed = true;
      for (const session of sessions.values()) session.close();
    },
  };
}
