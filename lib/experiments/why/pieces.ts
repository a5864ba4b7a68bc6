import type { Edit } from "@/lib/domain/edit";
import type { StepRequest } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Piece } from "@/lib/domain/why";
import { applyEdits, descriptionAt } from "@/lib/schema/edits";
import { propertiesOf, requiredOf } from "@/lib/schema/walk";
import { groupBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";

/** All that the model reads when it chooses. */
export type Question = Pick<StepRequest, "system" | "messages" | "tools" | "toolChoice">;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

function sentencesIn(text: string, place: Pick<Piece, "tool" | "parameter">): Piece[] {
  return [...segmenter.segment(text)].flatMap(({ segment, index }): Piece[] => {
    const sentence = segment.trim();
    const start = index + segment.indexOf(sentence);
    return sentence ? [{ kind: "sentence", ...place, text: sentence, start }] : [];
  });
}

export function systemSentences({ system }: Question): Piece[] {
  return sentencesIn(system, { tool: null });
}

/** Of the tool's description, or of one of its parameters'. */
export function sentencesOf(tool: ToolSpec, parameter?: string): Piece[] {
  const text = descriptionAt(tool, parameter === undefined ? [] : [parameter]) ?? "";
  return sentencesIn(text, { tool: tool.name, parameter });
}

export function parameterPieces({ name, inputSchema }: ToolSpec): Piece[] {
  const parameters = Object.keys(propertiesOf(inputSchema));
  return parameters.map((text) => ({ kind: "parameter", tool: name, text }));
}

export function toolPiece({ name }: ToolSpec, kind: "name" | "tool"): Piece {
  return { kind, tool: name, text: name };
}

function withoutSentences(text: string, sentences: Piece[]): string {
  return sentences
    .toSorted((a, b) => (b.start ?? 0) - (a.start ?? 0))
    .reduce(
      (rest, { start = 0, text: { length } }) =>
        rest.slice(0, start) + rest.slice(start + length).trimStart(),
      text,
    )
    .trim();
}

/** The edits that take the sentences among these pieces away. */
export function editsRemoving({ system, tools }: Question, pieces: Piece[]): Edit[] {
  const sentences = pieces.filter(({ kind }) => kind === "sentence");
  const byText = groupBy(sentences, ({ tool, parameter }) => stringifyJson([tool, parameter]));
  return [...byText.values()].map((own): Edit => {
    const tool = tools.find(({ name }) => name === own[0]?.tool);
    if (!tool) return { kind: "system", was: system, text: withoutSentences(system, own) };
    const path = own[0]?.parameter === undefined ? [] : [own[0].parameter];
    const was = descriptionAt(tool, path) ?? "";
    const change = { toolId: tool.id, was, text: withoutSentences(was, own) };
    return path.length > 0
      ? { kind: "describe-parameter", path, ...change }
      : { kind: "describe", ...change };
  });
}

export function withEdits(question: Question, edits: Edit[]): Question {
  const system = edits.find((edit) => edit.kind === "system")?.text ?? question.system;
  return { ...question, system, tools: applyEdits(question.tools, edits).tools };
}

function withoutParameters(tool: ToolSpec, names: string[]): ToolSpec {
  if (names.length === 0) return tool;
  const { inputSchema } = tool;
  const kept = Object.entries(propertiesOf(inputSchema)).filter(([name]) => !names.includes(name));
  const required = requiredOf(inputSchema).filter((name) => !names.includes(name));
  return {
    ...tool,
    inputSchema: { ...inputSchema, properties: Object.fromEntries(kept), required },
    // They may use a parameter that is gone, for which a provider refuses them.
    inputExamples: undefined,
  };
}

/** A name cannot be left out, so it gives way to one that says nothing. */
export function withoutPieces(question: Question, pieces: Piece[]): Question {
  const edited = withEdits(question, editsRemoving(question, pieces));
  const byTool = groupBy(pieces, ({ tool }) => tool);
  const tools = edited.tools.flatMap((tool, at) => {
    const texts = (kind: Piece["kind"]): string[] =>
      (byTool.get(tool.name) ?? []).flatMap((piece) => (piece.kind === kind ? piece.text : []));
    if (texts("tool").length > 0) return [];
    const smaller = withoutParameters(tool, texts("parameter"));
    return texts("name").length > 0 ? { ...smaller, name: `unnamed_${at + 1}` } : smaller;
  });
  return { ...edited, tools };
}
