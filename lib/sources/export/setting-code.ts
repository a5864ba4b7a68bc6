// The code for the edits that are settings of the user's agent.
import type { Edit, EditOf } from "@/lib/domain/edit";
import { needsCode } from "@/lib/domain/edited-tool";
import type { Export } from "@/lib/domain/export";
import type { SettingCode } from "@/lib/domain/patch";
import type { SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { offeredById } from "@/lib/domain/tool-ids";
import { labelOf } from "@/lib/schema/edit-text";
import { convertTools } from "@/lib/schema/targets/convert";
import { termWeights } from "@/lib/similarity/rank";
import {
  FOR_EARLIER_MESSAGE,
  MAX_QUERY_LENGTH,
  SEARCH,
  searchToolFor,
} from "@/lib/similarity/search-tool";
import { SYNONYM_STEMS, synonymsOf } from "@/lib/similarity/synonyms";
import { STOP_WORDS, WORD } from "@/lib/similarity/words";
import { stringifyJson } from "@/lib/utils/json";
import { named } from "@/lib/utils/phrases";
import { template } from "./agent-plan";

const SHORTLIST_LINES = `// npm install stemmer
import { openShortlist, searchTool } from "./shortlist";

const shortlist = openShortlist(question);
// In the options of the AI SDK's generateText or streamText:
tools: {
  ...tools,
  [searchTool.name]: tool({
    description: searchTool.description,
    inputSchema: jsonSchema<{ query: string }>(searchTool.parameters),
    execute: shortlist.search,
  }),
},
prepareStep: () => ({ activeTools: shortlist.names() }),
// With another SDK, send only the tools in shortlist.names() at each step.`;

function shortlistFiles(
  tools: ToolSpec[],
  { count, questions }: Pick<EditOf<"shortlist">, "count" | "questions">,
): SourceFile[] {
  const { name, description, inputSchema } = searchToolFor(tools);
  const byId = offeredById(tools);
  const needs = tools.flatMap(({ name, settings }) => {
    const needed = settings?.dependsOn?.flatMap(({ tool }) => byId.get(tool)?.name ?? []);
    return needed ? [[name, needed]] : [];
  });
  const data = {
    count,
    tools: tools.map((tool) => tool.name),
    needs: Object.fromEntries(needs),
    search: { name, description, parameters: inputSchema, ...SEARCH },
    forEarlierQuestion: FOR_EARLIER_MESSAGE,
    maxQueryLength: MAX_QUERY_LENGTH,
    wordPattern: WORD.source,
    stopWords: [...STOP_WORDS],
    synonyms: Object.fromEntries(SYNONYM_STEMS.map((stem) => [stem, synonymsOf(stem)])),
    weights: termWeights(tools, questions ?? {}),
  };
  return [
    template("shortlist.ts"),
    template("shortlist-terms.ts"),
    { path: "shortlist.json", text: `${stringifyJson(data)}\n` },
  ];
}

function strictCode(tools: ToolSpec[]): Pick<SettingCode, "code" | "files"> {
  const { tools: converted } = convertTools(tools, "openai-strict");
  const loose = tools.filter(
    ({ id }) => !converted.some(({ toolId, strict }) => toolId === id && strict),
  );
  const lines = [
    "// In each tool's definition, for the AI SDK, OpenAI or Anthropic:",
    "strict: true,",
    "// OpenAI then takes only schemas in which every field is required, so an optional one comes as null.",
    "// `whetstone convert TOOLS --target openai-strict` prints those schemas.",
    ...(loose.length > 0
      ? [`// OpenAI cannot make ${named(loose).replace(/\s+/g, " ")} strict.`]
      : []),
  ];
  return { code: lines.join("\n"), files: [] };
}

/** `tools` are as the model sees them, after the other edits. */
export function settingsCode(edits: Edit[], tools: ToolSpec[]): SettingCode[] {
  return edits.filter(needsCode).map((edit) => ({
    edit,
    ...(edit.kind === "strict"
      ? strictCode(tools)
      : { code: SHORTLIST_LINES, files: shortlistFiles(tools, edit) }),
  }));
}

/** The same beside an export, which holds only the tools or a plain loop. */
export function settingsFiles(edits: Edit[], tools: ToolSpec[]): Pick<Export, "files" | "notes"> {
  const settings = settingsCode(edits, tools);
  return {
    files: settings.flatMap(({ edit, code, files }) => [
      { path: `${edit.kind}.txt`, text: `${code}\n` },
      ...files,
    ]),
    notes: settings.map(
      ({ edit }) =>
        `${labelOf(edit)} is not on until you add the lines in \`${edit.kind}.txt\` to your agent.`,
    ),
  };
}
