import { Console } from "node:console";
import { isatty } from "node:tty";
import { readConfigBesideAgent, readEnvironment } from "@/lib/server/config";
import { startServer } from "@/lib/server/http/start-server";
import { projectOfFolder } from "@/lib/server/projects/folder-project";
import { redirectAgent } from "@/lib/server/recorder/agent-environment";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { NATIVE_NEEDS_TOOLS, wantsNative } from "../flags/native-flag";
import { followEarlierTools, followTools } from "../input/follow-tools";
import { type OverlayFlags, readOverlay } from "../input/read-overlay";
import { exitAs, nextSignal, runAttached } from "../run-attached";

type WatchFlags = OverlayFlags & { port?: string; group?: string };

/** Commander gives the words before and after `--` as one list. */
function splitWords(words: string[]): { tools?: string; command: string[] } {
  const dashes = process.argv.indexOf("--");
  const command = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  if (command.length === 0 || words.length > command.length + 1) {
    throw new InputError(
      "Give the agent's command after --, as in: whetstone watch -- python agent.py",
    );
  }
  return { tools: words.length > command.length ? words[0] : undefined, command };
}

export async function watch(words: string[], flags: WatchFlags): Promise<void> {
  const { tools, command } = splitWords(words);
  if (wantsNative() && tools === undefined) throw new InputError(NATIVE_NEEDS_TOOLS);
  // Standard output is the command's alone, whatever Next logs.
  globalThis.console = new Console(process.stderr);
  const overlay = await readOverlay(flags);
  const environment = readEnvironment();
  const folder = process.cwd();
  const { upstreams, environmentFor } = redirectAgent(environment, folder);
  const config = readConfigBesideAgent({ port: flags.port });
  const { url, whetstone, hasLoadedPages, close } = await startServer(config);
  const { liveEdits, projects, recorder, runs } = whetstone;

  try {
    const projectId = await projectOfFolder(projects, folder);
    if (tools !== undefined) await followTools(whetstone, tools, projectId, flags);
    else await followEarlierTools(whetstone, projectId);
    recorder.watched = { projectId, command, folder };
    if (overlay) liveEdits.fromCommand.set(projectId, overlay);
    let runCount = 0;
    const session = await recorder.open({
      projectId,
      upstreams,
      middlewares: recorder.middlewaresOf(projectId),
      openLog(...given) {
        runCount += 1;
        return runs.openLog(...given);
      },
    });
    console.error(`Whetstone is watching. See the runs at ${url}/p/${projectId}`);
    if (await liveEdits.isOn(projectId)) {
      console.error(
        "Live edits are on: the project's edits and faults apply. Switch them off on that page.",
      );
    }
    const exit = await runAttached(command, environmentFor(session.url));
    await session.close();
    const unapplied = overlay?.editor?.unapplied() ?? [];
    if (unapplied.length > 0) {
      console.error(
        [
          `No request carried ${plural(unapplied.length, "edit")} of ${flags.edits}:`,
          ...unapplied,
        ].join("\n  "),
      );
    }
    console.error(
      runCount > 0
        ? `Whetstone recorded ${plural(runCount, "run")}. To see them again, run: whetstone serve`
        : "Whetstone saw no request to a model. If the agent's code sets a base URL, make it use OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL.",
    );
    // A person who has opened the web app is still using it. A script never waits.
    if (hasLoadedPages() && isatty(0) && isatty(2) && !exit.wasStopped) {
      console.error("The command has ended. The web app stays open until you press Ctrl+C.");
      await nextSignal();
    }
    await close();
    exitAs(exit);
  } catch (error) {
    await close();
    throw error;
  }
}
