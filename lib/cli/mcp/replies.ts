// What each tool does. A reply is a few lines of text, and ends with the page that shows more.
import { join } from "node:path";
import type { Edit } from "@/lib/domain/edit";
import type { ExperimentView, Trial } from "@/lib/domain/experiment-results";
import { FAILURE_LABELS } from "@/lib/domain/grade-labels";
import { describePlace, describeProblem } from "@/lib/domain/problems";
import type { Project, ToolsetFields } from "@/lib/domain/project";
import type { RunView } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import {
  gradingCaveat,
  MATCHER_CAVEAT,
  passingText,
} from "@/lib/experiments/results/verdict-words";
import { diagnose } from "@/lib/trace/diagnoses/diagnose";
import { uniqueBy } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { expectedLines } from "../gate/report";
import { fittingEdits } from "../input/read-edits";
import { callLines, conversationLines } from "../output/call-lines";
import { refusalOf } from "../output/patch-files";
import { createTracePrinter } from "../output/run-trace";
import { oneLine } from "../output/terminal";
import { whyReport } from "../output/why-report";
import { promptDiff } from "./patch-prompt";
import type { Session } from "./session";

const MOST_FINDINGS = 20;
const MOST_CASES = 10;
const MOST_TRACE_LINES = 60;
const LONGEST_LINE = 300;

type Line = string | false | undefined;

const reply = (...lines: Line[]): string => lines.filter(Boolean).join("\n");

function firstOf<Item>(items: Item[], most: number): { shown: Item[]; more: Line } {
  return {
    shown: items.slice(0, most),
    more: items.length > most && `… and ${items.length - most} more.`,
  };
}

/** The project as its files have it, or with these edits, whichever variant is open in the browser. */
function withEdits(project: Project, edits: Edit[] = []): ToolsetFields {
  return {
    ...project,
    variants: [{ id: "edited", name: "Edited", edits }],
    activeVariantId: "edited",
  };
}

async function toolsOf({ api }: Session, project: Project): Promise<ToolSpec[]> {
  return (await api.tools.analyze(withEdits(project))).tools;
}

async function readRunOf({ api, projectId }: Session, runId: string): Promise<RunView[]> {
  const turns = await api.runs.conversation({ runId }).catch(() => []);
  if (turns.length > 0) return turns;
  const { runs } = await api.runs.list({ projectId });
  const latest = runs.slice(0, 5).map(({ id, prompt }) => `${id} ${oneLine(prompt, 80)}`);
  throw new InputError(
    reply(`There is no run "${runId}".`, latest.length > 0 && "The latest are:", ...latest),
  );
}

export async function lintTools(session: Session): Promise<string> {
  const project = await session.project();
  const { tools, problems, findings } = await session.api.tools.analyze(withEdits(project));
  if (tools.length + problems.length === 0)
    throw new InputError(
      'No tools were found here. The person can name them: "whetstone mcp TOOLS".',
    );
  const folders = new Map(project.sources.map(({ id, folder = "" }) => [id, folder]));
  const { shown, more } = firstOf(
    [
      ...problems.map((problem) => `${problem.severity}: ${describeProblem(problem)}`),
      ...findings.map(({ severity, rule, message, howToFix, places: [place] }) => {
        const file = place?.file && join(folders.get(place.sourceId) ?? "", place.file);
        const where = place && file ? ` ${describePlace({ ...place, file })}` : "";
        return `${severity} ${rule}${where}: ${message} ${howToFix}`;
      }),
    ],
    MOST_FINDINGS,
  );
  return reply(
    `${plural(tools.length, "tool")}, ${plural(problems.length + findings.length, "finding")}.`,
    ...shown.map((line) => `- ${oneLine(line, 2 * LONGEST_LINE)}`),
    more,
    session.page,
  );
}

export async function readRun(session: Session, { runId }: { runId: string }): Promise<string> {
  const turns = await readRunOf(session, runId);
  const { events = [], setup } = turns.at(-1) ?? {};
  let trace = "";
  events.forEach(
    createTracePrinter((text) => {
      trace += text;
    }),
  );
  const { shown, more } = firstOf(trace.split("\n").filter(Boolean), MOST_TRACE_LINES);
  const hasRunTools = events.some(({ type }) => type === "call-start");
  const [call] = callLines(events);
  return reply(
    ...shown.map((line) => line.slice(0, 2 * LONGEST_LINE)),
    more,
    ...(hasRunTools || call === "no call"
      ? []
      : callLines(events).map((line) => `Called, but not run: ${oneLine(line, LONGEST_LINE)}`)),
    ...(diagnose(turns.map((turn) => turn.events)).at(-1) ?? []).map(({ title, message, advice }) =>
      oneLine(`${title}: ${message} ${advice}`, 2 * LONGEST_LINE),
    ),
    setup?.model.provider === "builtin" && MATCHER_CAVEAT,
    `runId: ${runId}`,
    `${session.page}/runs/${runId}`,
  );
}

export async function askModel(
  session: Session,
  { question }: { question: string },
): Promise<string> {
  const { api } = session;
  // A trial, unlike an ordinary run, keeps to a budget and makes no real write.
  const { id, reason } = await session.run(await session.project(), {
    name: "Question",
    kind: "question",
    variants: { "As written": [] },
    cases: [{ id: "question", prompt: question, expect: [] }],
  });
  const [trial] = await api.experiments.trials({ id });
  await api.experiments.remove({ id });
  if (!trial) throw new InputError(reason ?? "The run was stopped.");
  return reply(await readRun(session, trial), session.balance());
}

/** One failed trial of the last arm for each of these cases, with what it called. */
async function failureLines(session: Session, project: Project, failed: Trial[]): Promise<Line[]> {
  const { shown, more } = firstOf(failed, MOST_CASES);
  const lines = shown.map(async ({ caseId, runId, grade }) => {
    const test = project.cases.find(({ id }) => id === caseId);
    const turns = await readRunOf(session, runId);
    return reply(
      `- "${oneLine(test?.prompt ?? caseId, LONGEST_LINE)}" (runId: ${runId})`,
      test && `  expected: ${oneLine(expectedLines(test).join("; "), LONGEST_LINE)}`,
      `  got: ${oneLine(conversationLines(turns).join("; "), LONGEST_LINE)}`,
      grade.failure &&
        `  ${FAILURE_LABELS[grade.failure]}. ${oneLine(grade.reason ?? "", LONGEST_LINE)}`,
    );
  });
  return [...(await Promise.all(lines)), more];
}

/** Of the last arm: the first failure of each case, and why the experiment is not whole, if it is not. */
async function failuresOf(
  { api }: Session,
  view: ExperimentView,
): Promise<{ failed: Trial[]; problem: Line }> {
  const trials = await api.experiments.trials({ id: view.id });
  const own = trials.filter(({ arm, grade }) => arm === view.plan.arms.length - 1 && grade.failure);
  const outage = trials.find(({ grade }) => grade.outage)?.grade.reason;
  const { status, reason = "", progress } = view;
  const problem =
    status === "completed"
      ? outage && `The provider failed in ${plural(progress.outages, "run")}. ${outage}`
      : `It stopped after ${progress.done} of ${plural(progress.trials, "run")}. ${reason}`;
  if (problem && progress.done === progress.outages) throw new InputError(problem);
  return { failed: uniqueBy(own, ({ caseId }) => caseId), problem };
}

function passing({ results }: ExperimentView): string {
  const { count, rest } = passingText(results);
  return count + rest;
}

export async function listFailures(session: Session): Promise<string> {
  const project = await session.project();
  const view = await session.run(project, {
    name: "Coding agent: the cases",
    variants: { "As written": [] },
  });
  const { failed, problem } = await failuresOf(session, view);
  const involved = new Set(
    failed.slice(0, MOST_CASES).flatMap(({ grade }) => grade.confusions.flatMap(Object.values)),
  );
  const tools = (await toolsOf(session, project)).filter(({ id }) => involved.has(id));
  return reply(
    passing(view),
    problem,
    gradingCaveat(view.results.arms, view.plan.firstStep),
    project.model.provider === "builtin" && MATCHER_CAVEAT,
    ...(await failureLines(session, project, failed)),
    tools.length > 0 && "The tools in these cases are described as:",
    ...tools.map(({ id, description }) => `- ${id}: ${oneLine(description, LONGEST_LINE)}`),
    session.balance(),
    `${session.page}/experiments/${view.id}`,
  );
}

export async function tryEdits(session: Session, given: { edits: unknown }): Promise<string> {
  const project = await session.project();
  const edits = fittingEdits(
    given.edits,
    "this call",
    await toolsOf(session, project),
    project.system,
  );
  const variants = { "As written": [], Edited: edits };
  const view = await session.run(project, { name: "Coding agent: edits", variants });
  const { failed, problem } = await failuresOf(session, view);
  const { words, regressed = [] } = view.results.comparisons[0] ?? {};
  const section = async (title: string, trials: Trial[]): Promise<Line[]> =>
    trials.length > 0 ? [title, ...(await failureLines(session, project, trials))] : [];
  const hasRegressed = ({ caseId }: Trial): boolean => regressed.includes(caseId);
  return reply(
    `With the edits, ${passing(view)}`,
    problem,
    words,
    ...(await section("Regressed:", failed.filter(hasRegressed))),
    ...(await section(
      "Still failing:",
      failed.filter((trial) => !hasRegressed(trial)),
    )),
    `No file was changed. For get_patch, experimentId: ${view.id}`,
    session.balance(),
    `${session.page}/experiments/${view.id}`,
  );
}

export async function explainChoice(
  session: Session,
  { runId, step, expectedTool: expected }: { runId: string; step: number; expectedTool?: string },
): Promise<string> {
  const { api, projectId } = session;
  const { model } = await session.project();
  await readRunOf(session, runId);
  const explanation = await session.spend([model], async (budget) => {
    const result = await api.why.explain({ projectId, runId, step, expected, model, budget });
    return { result, spent: result };
  });
  return reply(whyReport(explanation).trim(), session.balance(), `${session.page}/runs/${runId}`);
}

export async function getPatch(
  session: Session,
  { experimentId: id }: { experimentId: string },
): Promise<string> {
  const { api, promptFile } = session;
  const project = await session.project();
  const edits = (await api.experiments.view({ id })).plan.arms.at(-1)?.variant.edits ?? [];
  if (edits.length === 0)
    throw new InputError("That experiment has no edits. Give an experimentId from try_edits.");
  const ofPrompt = promptFile && edits.find((edit) => edit.kind === "system");
  const inTools = await api.tools.patch(
    withEdits(
      project,
      edits.filter((edit) => edit !== ofPrompt),
    ),
  );
  const diff = inTools.diff + (ofPrompt ? await promptDiff(promptFile, ofPrompt) : "");
  const refused = inTools.refused.map(refusalOf);
  return reply(
    diff
      ? "Apply this with `git apply` at the repository's root."
      : "None of the edits could be written.",
    ...refused.map(({ toolId, message }) => `Not in the patch: ${toolId}: ${message}`),
    ...inTools.notes,
    `${session.page}/experiments/${id}`,
    // It comes last and unchanged, since Git needs the exact text.
    diff && `\n${diff}`,
  );
}
