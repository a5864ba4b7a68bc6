import { Console } from "node:console";
import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import type { ModelSettings } from "@/lib/domain/model";
import { originOf } from "@/lib/models/providers";
import { readConfigBesideAgent, readEnvironment } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";
import { version } from "@/package.json";
import { flagsOfFile, modelsOf, modelsToRun } from "../config/combinations";
import { describedBy, followDescribed } from "../config/follow-config";
import { readConfigFile } from "../config/read-config-file";
import { type EvalFlags, typedFlags } from "../flags/eval-flags";
import { keyFromFlags, modelOf, planFromFlags } from "../flags/read-flags";
import { judgeFlagsOf, judgeFromFlags } from "../flags/read-judge";
import type { ModelFlags } from "../flags/run-flags";
import { createMcpServer } from "../mcp/server";
import { createSession } from "../mcp/session";
import { untilStopped } from "../until-stopped";

type McpFlags = EvalFlags & { port?: string };

/** The key in the variable that the person named for this model, if they did. */
function namedKey(
  flags: ModelFlags | undefined,
  model: ModelSettings | undefined,
): { origin: string; key: string; variable: string }[] {
  if (!model || flags?.apiKeyEnv === undefined) return [];
  const [origin, key] = [originOf(model), keyFromFlags(flags, model).apiKey];
  return key && origin ? [{ origin, key, variable: flags.apiKeyEnv }] : [];
}

export async function mcp(
  path: string | undefined,
  given: McpFlags,
  command: Command,
): Promise<void> {
  // Standard output is the protocol's alone, whatever Next logs.
  globalThis.console = new Console(process.stderr);
  const typed = typedFlags<McpFlags>(command);
  const file = await readConfigFile();
  const [entry] = file && modelsOf(file).length > 0 ? modelsToRun(file, typed) : [];
  const flags = { ...given, ...(file && flagsOfFile(file, { path, typed })), ...entry, ...typed };
  const model = (entry ?? typed.model) === undefined ? undefined : modelOf(flags, []);
  const judge = judgeFromFlags(flags);
  const described = file && describedBy(file, flags);
  const prompt = flags.system === undefined ? described?.prompt : { text: flags.system };
  const tools = path ?? (file ? file.tools : ".");

  let projectId = "";
  const config = {
    ...readConfigBesideAgent({ port: flags.port }),
    environment: readEnvironment(),
    ownKeys: [...namedKey(flags, model), ...namedKey(judgeFlagsOf(flags), judge)],
  };
  const { url, whetstone, close } = await startServer(config, {
    async prepare(opened) {
      const { group, cases } = flags;
      projectId = await followDescribed(opened, { tools, group, cases, prompt, model, judge });
    },
  });
  const session = createSession({
    api: whetstone.api,
    projectId,
    page: `${url}/p/${projectId}`,
    promptFile: typeof prompt === "string" ? prompt : undefined,
    plan: planFromFlags(flags),
  });
  serveStdio(() => createMcpServer(session, version));
  console.error(`Whetstone is at ${session.page}`);
  await untilStopped(close, once(process.stdin, "end"));
}
