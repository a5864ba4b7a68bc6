import type { Problem, Source, SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isDocument } from "@/lib/sandbox/is-document";
import { type Conversion, convertTools } from "@/lib/schema/targets/convert";
import { TARGET_LABELS, type Target } from "@/lib/schema/targets/target";
import { wordsOf } from "@/lib/similarity/words";
import type { CodeFacts, Dispatcher, ToolInCode } from "./code/facts";
import { type DescriptionQuality, descriptionQualityOf } from "./description-quality";
import { singular } from "./vocabulary";

/** No provider takes a longer name, and comparing its words would take cubic time. */
const MAX_NAME_LENGTH = 128;

/** A spec with what several rules need, computed once. */
export type LintTool = ToolSpec & {
  /** Of the name, in lower case. */
  words: string[];
  singularWords: string[];
  /** The description's words, each in the singular. */
  descriptionWords: Set<string>;
  quality: DescriptionQuality;
  definition?: ToolInCode;
};

export type Toolset = {
  tools: LintTool[];
  /** The tools as the chosen provider gets them. */
  provider?: Conversion & { target: Exclude<Target, "mcp">; label: string };
  code: { dispatchers: Dispatcher[]; definedNames: Set<string> };
  /** Some tool did not load, so a name that no tool here has may still be a tool's. */
  isIncomplete: boolean;
  /** False for those of a folder's tools that no agent or server was found to offer. */
  isOfferedTogether: boolean;
};

export async function toolsetOf(input: {
  tools: ToolSpec[];
  sources: Source[];
  problems?: Problem[];
  target?: Target;
}): Promise<Toolset> {
  const { tools: specs, sources, problems = [], target } = input;
  const facts = await Promise.all(
    sources.flatMap(({ id, files }) =>
      files.filter((file) => !isDocument(file)).map((file) => factsOf(file, id)),
    ),
  );
  const definitions = facts.flatMap((one) => one.definitions);
  const byName = new Map(definitions.map((one) => [`${one.sourceId} ${one.name}`, one]));
  return {
    tools: specs.map((spec) => toolOf(spec, byName.get(`${spec.place.sourceId} ${spec.id}`))),
    // MCP takes any schema and passes it on to a model that we do not know.
    provider:
      target && target !== "mcp"
        ? { ...convertTools(specs, target), target, label: TARGET_LABELS[target] }
        : undefined,
    code: {
      dispatchers: facts.flatMap((one) => one.dispatchers),
      definedNames: new Set(definitions.map(({ name }) => name)),
    },
    isIncomplete: problems.some(
      ({ severity, missingFile, isOurLimit }) => severity === "error" || missingFile || isOurLimit,
    ),
    isOfferedTogether: !sources.some(({ group }) => group?.kind === "other"),
  };
}

async function factsOf(file: SourceFile, sourceId: string): Promise<CodeFacts> {
  // The parser is slow to load, and documents never need it.
  return (await import("./code/read-code")).readCode(file, sourceId);
}

function toolOf(spec: ToolSpec, definition: ToolInCode | undefined): LintTool {
  const words = spec.name.length > MAX_NAME_LENGTH ? [spec.name] : wordsOf(spec.name);
  const singularWords = words.map(singular);
  const descriptionWords = new Set(wordsOf(spec.description).map(singular));
  const quality = descriptionQualityOf(spec.description, descriptionWords, singularWords);
  return { ...spec, words, singularWords, descriptionWords, quality, definition };
}
