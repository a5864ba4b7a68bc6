import { resolve } from "node:path";
import { readConfig, readConfigBesideAgent, readConfigBesideTools } from "@/lib/server/config";
import { learnAgent } from "@/lib/server/experiments/agent/learn-agent";
import { startServer } from "@/lib/server/http/start-server";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { CONFIG_FILE } from "../config/contract";
import { describedBy, followDescribed } from "../config/follow-config";
import { readConfigFile } from "../config/read-config-file";
import type { AgentFlags } from "../flags/agent-flags";
import { NATIVE_NEEDS_TOOLS, wantsNative } from "../flags/native-flag";
import type { GroupFlags } from "../input/choose-group";
import { followTools } from "../input/follow-tools";
import type { LoadedGroup } from "../input/load-tools";
import { nameAgent } from "../name-agent";
import { plain } from "../output/terminal";
import { untilStopped } from "../until-stopped";

type ServeOptions = AgentFlags &
  GroupFlags & {
    port?: string;
    host?: string;
    dev?: boolean;
    worker?: boolean;
    allowCommands?: boolean;
  };

export async function serve(path: string | undefined, options: ServeOptions): Promise<void> {
  const file = path === undefined ? await readConfigFile() : undefined;
  const agent = options.agent ?? (options.allowCommands ? file?.agent : undefined);
  if (agent === undefined && file?.agent !== undefined)
    console.error(`note: To run the agent that ${CONFIG_FILE} names, add --allow-commands.`);
  const described = file && describedBy(file, options);
  if (wantsNative() && (path ?? file?.tools) === undefined)
    throw new InputError(NATIVE_NEEDS_TOOLS);
  const readOwnConfig = wantsNative() ? readConfigBesideTools : readConfig;
  const config = agent === undefined ? readOwnConfig(options) : readConfigBesideAgent(options);
  let projectId: string | undefined;
  let groups: LoadedGroup[] = [];
  const server = await startServer(config, {
    dev: options.dev,
    async prepare(whetstone) {
      if (agent !== undefined) projectId = await nameAgent(whetstone, agent, options);
      if (path !== undefined) groups = await followTools(whetstone, path, projectId, options);
      if (described) await followDescribed(whetstone, described, projectId);
    },
  });
  const data = config.databaseUrl ? "the PostgreSQL at DATABASE_URL" : config.dataDir;
  console.log(`Whetstone is at ${server.url}\nIts data is in ${data}`);
  if (path !== undefined)
    console.log(
      `It follows ${resolve(path)}${wantsNative() ? ", and runs that code in Node" : ""}`,
    );
  if (file) console.log(plain(`It follows ${CONFIG_FILE}, and writes kept cases to ${file.cases}`));
  for (const { disk, tools } of groups)
    console.log(plain(`  ${disk.source.group?.name}: ${plural(tools.length, "tool")}`));
  const stopped = untilStopped(server.close);
  if (projectId !== undefined) {
    const learnt = await learnAgent(server.whetstone, { prompt: "Hello" });
    if ("problem" in learnt) console.error(plain(`warning: ${learnt.problem}`));
    console.log(`Experiments run your agent at ${server.url}/p/${projectId}`);
  }
  await stopped;
}
