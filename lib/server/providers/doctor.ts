import { homedir } from "node:os";
import { sum } from "simple-statistics";
import type { ModelSettings, StepReply } from "@/lib/domain/model";
import { endpointOf, isFree, originOf, PROVIDERS } from "@/lib/models/providers";
import { connect, isModelError } from "@/lib/models/remote/connection";
import { findContextLength } from "@/lib/models/remote/context-length";
import { mapText, maskKeys } from "@/lib/trace/share/mask";
import { shareModel } from "@/lib/trace/share/share-setup";
import { messageOf } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { isLoopback } from "../config";
import type { ModelKey } from "../keys/keys";
import { addressesOf } from "../sharing/shared-turns";
import {
  type Ask,
  askForCalls,
  checkCache,
  checkCall,
  checkParallelCalls,
  checkReasoning,
  checkResults,
  checkStreaming,
  checkStrict,
  type Finding,
} from "./doctor-checks";
import { accessTo, openModel } from "./open-model";

export type DoctorCheck = Finding & { name: string; ms: number; quirks: string[] };

/** Holds no key, address, account or text that the model wrote. */
export type DoctorReport = {
  model: string;
  address: "the provider's own" | "on this machine" | "custom";
  checks: DoctorCheck[];
  modelCalls: number;
  costUsd?: number;
};

/** Room for a little reasoning, which counts as output. */
const OUTPUT_CAP = 2000;
/** A dozen tools and one result fill a shorter context. */
const ENOUGH_CONTEXT = 8192;
/** What providers quote in errors: organizations, projects, accounts, people and half-hidden keys. */
const IDENTIFIERS =
  /\b(?:org|proj|user)[-_]\w{8,}|\barn:aws\S+|(?<=\bprojects?[/ ]['"`]?)[\w-]*[\d-][\w-]*|(?<=\bprojects\/)\w+|\b\d{12}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|[\w.+-]+@[\w-]+\.[\w.-]+|[\w-]*\*{3,}[\w-]*|\b(?!127\.)\d{1,3}(?:\.\d{1,3}){3}\b/g;

function addressOf(settings: ModelSettings): DoctorReport["address"] {
  const origin = originOf(settings);
  if (!origin || isLoopback(new URL(origin).hostname)) return "on this machine";
  return endpointOf(settings) === PROVIDERS[settings.provider].baseUrl
    ? "the provider's own"
    : "custom";
}

function maskerFor(settings: ModelSettings, secrets: string[]): <Value>(value: Value) => Value {
  const mask = maskKeys(secrets);
  const addresses = addressesOf(settings).filter(Boolean);
  const home = homedir();
  const hide = (text: string): string =>
    addresses
      .reduce((rest, address) => rest.replaceAll(address, "[address]"), mask(text))
      .replaceAll(home.length > 1 ? home : "~", "~")
      .replace(IDENTIFIERS, "[hidden]");
  return (value) => mapText(value, hide);
}

/** Tries what a run relies on, in at most seven short calls, and reports each check as it ends. */
export async function runDoctor(
  given: ModelSettings,
  key: ModelKey,
  onCheck: (check: DoctorCheck) => void,
): Promise<DoctorReport> {
  const [settings, auth] = accessTo(given, key);
  const masked = maskerFor(
    settings,
    [auth.apiKey ?? [], ...(auth.urlSecrets?.values() ?? [])].flat(),
  );
  const { signal } = new AbortController();
  const replies: StepReply[] = [];
  const checks: DoctorCheck[] = [];
  let modelCalls = 0;

  const ask: Ask = async (request, change) => {
    let pieces = 0;
    const model = openModel(
      { ...given, maxOutputTokens: given.maxOutputTokens ?? OUTPUT_CAP, ...change },
      key,
    );
    const reply = await model.step({
      system: "",
      tools: [],
      toolChoice: "auto",
      signal,
      onRequest: () => modelCalls++,
      onDelta: () => pieces++,
      ...request,
    });
    replies.push(reply);
    if (reply.error) throw new Error(`${reply.error.kind}: ${reply.error.message}`);
    return { ...reply, pieces };
  };

  async function check(name: string, find: () => Promise<Finding | undefined>): Promise<void> {
    const [before, elapsed] = [replies.length, startStopwatch()];
    const finding = await find().catch(
      (error): Finding => ({ status: "failed", detail: messageOf(error) }),
    );
    if (!finding) return;
    const quirks = replies.slice(before).flatMap(({ notices }) => notices.map(({ kind }) => kind));
    const done = masked({
      name,
      ...finding,
      ms: Math.round(elapsed()),
      quirks: [...new Set(quirks)],
    });
    checks.push(done);
    onCheck(done);
  }

  await check("Streaming", () => checkStreaming(ask));
  // Without a first reply, every other check would only repeat its error.
  if (replies.some(({ error }) => !error)) {
    let called: StepReply | undefined;
    let isLocal = isFree({ ...settings, price: undefined });
    await check("Tool call", async () => {
      called = await askForCalls(ask);
      return checkCall(called);
    });
    await check("Parallel calls", async () => checkParallelCalls(called));
    await check("Tool results", () => checkResults(ask, called));
    await check("Strict mode", () => checkStrict(ask, settings));
    await check("Reasoning", () => checkReasoning(ask, settings));
    await check("Context", async () => {
      const connection = connect(settings, auth);
      const found =
        !isModelError(connection) && (await findContextLength(settings, connection, signal));
      if (!found) return undefined;
      isLocal = true;
      const has = `The model is loaded with ${plural(found.tokens, "token")}.`;
      if (found.tokens >= ENOUGH_CONTEXT) return { status: "ok", detail: has };
      return { status: "warning", detail: `${has} Many tools will not fit. ${found.remedy}` };
    });
    await check("Prompt cache", () => checkCache(ask, isLocal));
  }

  const costs = replies.flatMap(({ usage }) => usage.costUsd ?? []);
  return {
    model: masked(`${settings.provider}:${shareModel(settings).id}`),
    address: addressOf(settings),
    checks,
    modelCalls,
    costUsd: costs.length > 0 ? sum(costs) : undefined,
  };
}
