import type { Fault } from "@/lib/domain/fault";
import { MODEL_FAULTS, TOOL_FAULTS } from "@/lib/domain/fault-labels";
import { presetOf } from "@/lib/domain/guard-presets";
import { GUARDS, LIMIT_SETTINGS, type NumberSetting } from "@/lib/domain/guard-table";
import type { Guards } from "@/lib/domain/guards";
import type { Json } from "@/lib/domain/json";
import { wholeSystemOf } from "@/lib/domain/mcp-instructions";
import type { ModelSettings } from "@/lib/domain/model";
import type { Run } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { asText, isObject } from "@/lib/utils/json";
import { seededRandom } from "@/lib/utils/random";
import { importOf } from "../timeline/timeline";

/** A side that is left out does not have the thing at all. */
export type Difference = { what: string; sides: [string | undefined, string | undefined] };

type NameModel = (model: ModelSettings) => string;
type Facts = Map<string, string>;
type Compared = Pick<Run, "setup" | "options" | "events">;

function addLeaves(facts: Facts, label: string, value: unknown, path: string[] = []): void {
  if (isObject(value)) {
    for (const [key, inner] of Object.entries(value))
      addLeaves(facts, label, inner, [...path, key]);
  } else if (path.at(-1) === "on" && typeof value === "boolean") {
    addLeaves(facts, label, value ? "on" : "off", path.slice(0, -1));
  } else if (value !== undefined) {
    const text = Array.isArray(value) ? value.map(asText).join(", ") : asText(value as Json);
    facts.set(`${label} ${path.join(".")}`.trim(), text);
  }
}

function toolFacts(facts: Facts, tool: ToolSpec, ranHere: boolean): void {
  const { id, name, description, inputSchema, settings } = tool;
  const { inputExamples, strict, deferLoading, cacheControl } = tool;
  addLeaves(facts, `\`${id}\``, { inputExamples, strict, deferLoading, cacheControl });
  facts.set(`\`${id}\` name`, name);
  facts.set(`\`${id}\` description`, description);
  addLeaves(facts, `\`${id}\``, inputSchema);
  if (ranHere) addLeaves(facts, `\`${id}\` setting`, settings);
}

function numberFacts(facts: Facts, of: string, settings: NumberSetting[], values: object): void {
  for (const [key, value] of Object.entries(values)) {
    const setting = settings.find((each) => each.key === key);
    if (!setting || typeof value !== "number") continue;
    facts.set(`${of}: ${setting.label.toLowerCase()}`, String(value / (setting.scale ?? 1)));
  }
}

/** In the words of the Guards menu. Two presets differ in one line, and not in one for each guard. */
function guardFacts(facts: Facts, guards: Guards, others: Guards): void {
  const arePresets = [guards, others].every((each) => presetOf(each) !== "Custom");
  if (arePresets) facts.set("Guards", presetOf(guards));
  for (const { name, label, numberSettings = [] } of GUARDS) {
    if (!arePresets || name === "shortlist") facts.set(label, guards[name].on ? "on" : "off");
    numberFacts(facts, label, numberSettings, guards[name]);
  }
  numberFacts(facts, "Limit", LIMIT_SETTINGS, guards.limits);
  const { on: _, tools: __, ...ranking } = guards.shortlist;
  addLeaves(facts, "Shortlist", ranking);
}

function faultText({ kind, rate, toolId, atMost, ms }: Fault): string {
  return [
    { ...TOOL_FAULTS, ...MODEL_FAULTS }[kind],
    ms !== undefined && `of ${ms} ms`,
    toolId !== undefined && `in ${toolId}`,
    `at ${Math.round(rate * 100)}%`,
    atMost !== undefined && `(at most ${atMost})`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A transcript does not tell how its host was set up, so those settings are not compared with one. */
function factsOf(run: Compared, other: Compared, nameOf: NameModel): Facts {
  const { model, variant, tools, guards, faults, sources } = run.setup;
  const ranHere = !importOf(run.events) && !importOf(other.events);
  const { provider, id, ...request } = model;
  // Two files of one name, in different folders, are still two models.
  const name = nameOf(model) === nameOf(other.setup.model) ? `${provider}:${id}` : nameOf(model);
  const facts: Facts = new Map([
    ["Model", importOf(run.events) ? id || "not recorded" : name],
    ["Variant", variant],
    ["System prompt", wholeSystemOf(run.setup)],
  ]);
  const shared = new Set(other.setup.tools.map((tool) => tool.id));
  for (const tool of tools) {
    if (shared.has(tool.id)) toolFacts(facts, tool, ranHere);
    else facts.set(`\`${tool.id}\``, "offered");
  }
  if (!ranHere) return facts;
  addLeaves(facts, "Model", request);
  guardFacts(facts, guards, other.setup.guards);
  if (faults.length > 0)
    facts.set("Faults", `${faults.map(faultText).join("; ")}; seed ${run.options.seed}`);
  const otherFiles = other.setup.sources.flatMap(({ files }) => files);
  for (const { path, text } of sources.flatMap(({ files }) => files)) {
    const isSame = otherFiles.some((file) => file.path === path && file.text === text);
    if (!isSame)
      facts.set(
        `Source ${path}`,
        `version ${Math.floor(seededRandom(0, text)() * 2 ** 24).toString(16)}`,
      );
  }
  return facts;
}

export function setupDifferences(a: Compared, b: Compared, nameOf: NameModel): Difference[] {
  const [left, right] = [factsOf(a, b, nameOf), factsOf(b, a, nameOf)];
  return [...new Set([...left.keys(), ...right.keys()])]
    .filter((what) => left.get(what) !== right.get(what))
    .map((what) => ({ what, sides: [left.get(what), right.get(what)] }));
}
