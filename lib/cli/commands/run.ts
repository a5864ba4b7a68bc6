import { runTurn } from "@/lib/agent/run-turn";
import type { EventDraft, RunEvent } from "@/lib/domain/event";
import { activeVariant } from "@/lib/domain/new-project";
import { hasError } from "@/lib/domain/problems";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { embedFor, openModel } from "@/lib/server/providers/open-model";
import { drawSeed, openConversation } from "@/lib/server/runs/execute-run";
import { buildSetup } from "@/lib/server/runs/run-setup";
import { diagnoseRuns } from "@/lib/trace/diagnoses/quiet-failures";
import { endingOf } from "@/lib/trace/ending";
import { summarize } from "@/lib/trace/summary";
import { timelineOf } from "@/lib/trace/timeline/timeline";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { keyFromFlags, keyringFromFlags, projectFromFlags } from "../flags/read-flags";
import type { GuardFlags, ModelFlags } from "../flags/run-flags";
import { askApproval, askForResult, hasPerson } from "../input/ask-person";
import { loadTools } from "../input/load-tools";
import { NoWorkingTool } from "../input/no-working-tool";
import { readFittingEdits } from "../input/read-edits";
import { readToolSettings } from "../input/read-tool-settings";
import { describeFinding, findingOf } from "../output/findings";
import { createTracePrinter } from "../output/run-trace";
import { paint, plain, printProblems } from "../output/terminal";

type RunFlags = ModelFlags &
  GuardFlags & { prompt: string; edits?: string; saveMocks?: string; json?: boolean };

export async function run(path: string, flags: RunFlags): Promise<void> {
  if (!flags.prompt.trim()) throw new InputError("--prompt is empty. Give a question to ask.");
  const sandbox = createSandbox();
  const loaded = await loadTools(path, sandbox, flags);
  const { problems } = loaded;
  printProblems(problems);
  if (loaded.tools.length === 0) {
    const reason = `No tool in ${path} loaded.`;
    const failed = { status: "failed", reason, answer: "", calls: [], problems };
    if (flags.json) console.log(stringifyJson(failed, 2));
    throw new NoWorkingTool(reason);
  }
  const toolSettings = await readToolSettings(flags, loaded.tools);
  const project = projectFromFlags(flags, { ...loaded, toolSettings });
  const edits = await readFittingEdits(flags.edits, loaded.tools, project.system);
  const setup = buildSetup(project, { ...activeVariant(project), edits }, loaded);
  const apiKey = keyFromFlags(flags, setup.model);
  const seed = flags.seed ?? drawSeed();

  const write = flags.json ? () => {} : (text: string) => void process.stdout.write(text);
  const heading = `${modelLabel(setup.model)}, ${plural(setup.tools.length, "tool")}, seed ${seed}`;
  write(`${paint("dim", plain(heading))}\n`);
  const print = createTracePrinter(write);
  const events: RunEvent[] = [];
  const now = startStopwatch();

  function emit(draft: EventDraft): void {
    const event = { ...draft, seq: events.length, at: now() };
    events.push(event);
    print(event);
  }

  function callText(callId: string): string {
    const call = summarize(events).calls.find((each) => each.callId === callId);
    return `${call?.name} ${stringifyJson(call?.arguments)}`;
  }

  const stopper = new AbortController();
  process.on("SIGINT", () => stopper.abort()).on("SIGTERM", () => stopper.abort());
  const conversation = openConversation({ ...setup, sandbox, network: loaded.network, seed });
  await runTurn({
    setup,
    options: { seed },
    history: [],
    prompt: flags.prompt,
    ...conversation,
    model: openModel(setup.model, apiKey),
    embed: embedFor(setup, keyringFromFlags(flags)),
    log: { emit, flush: async () => {} },
    signal: stopper.signal,
    approve: (callId, signal) => askApproval(callText(callId), signal),
    askForResult: hasPerson()
      ? (callId, signal) => askForResult(callText(callId), signal)
      : undefined,
  });
  conversation.close();
  await sandbox.close();

  const summary = summarize(events);
  const ending = endingOf(timelineOf(events));
  if (
    ending &&
    (summary.status !== "cancelled" || summary.calls.some((call) => call.mayHaveTakenEffect))
  ) {
    write(`${paint("dim", plain(ending.advice))}\n`);
  }
  const findings = (diagnoseRuns([{ events, setup }])[0] ?? []).map(findingOf);
  // The trace has shown the others as they happened.
  for (const finding of findings.filter(({ heuristic }) => heuristic)) {
    write(`\n${describeFinding(`step ${finding.step}`, finding).join("\n")}\n`);
  }
  if (flags.json) console.log(stringifyJson({ ...summary, findings, seed, problems }, 2));
  if (flags.saveMocks !== undefined)
    await (await import("../output/save-mocks")).saveMocks(flags.saveMocks, [{ events, setup }]);
  const isBroken = hasError(problems);
  process.exitCode = summary.status === "completed" && !isBroken ? 0 : 1;
}
