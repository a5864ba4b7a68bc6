import type { Case, ExpectedCall } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import { readDocument } from "@/lib/sources/documents/read-document";
import { InputError } from "@/lib/utils/errors";
import { asText, isObject, stringifyJson } from "@/lib/utils/json";
import { conversationOf } from "./conversation";

export function isBfclAnswer(row: Json): row is JsonObject {
  return isObject(row) && "ground_truth" in row && !("question" in row);
}

export function isBfclCase(row: JsonObject): boolean {
  return Array.isArray(row.question);
}

export function unreadInBfclCase(row: JsonObject): string[] {
  const read = ["id", "question", "function", "ground_truth"];
  return Object.keys(row).filter((name) => !read.includes(name));
}

export function toolsIn(list: Json): Case["tools"] {
  if (asText(list) === "[]") return [];
  const { tools, problems } = readDocument(
    { path: "tools.json", text: stringifyJson(list) },
    "case",
  );
  const error = problems.find(({ severity }) => severity === "error");
  if (error) throw new InputError(`One of the case's tools cannot be read: ${error.message}`);
  return tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
}

function expectedCall(truth: Json): ExpectedCall {
  const [tool, parameters] = (isObject(truth) && Object.entries(truth)[0]) || [];
  if (tool === undefined || !isObject(parameters)) {
    throw new InputError("Its accepted answer is not of the form {tool: {parameter: [values]}}.");
  }
  const accepted = Object.entries(parameters).map(([name, values]) => [name, [values].flat()]);
  return { tool, accepted: Object.fromEntries(accepted) };
}

/** A case of the Berkeley Function Calling Leaderboard. `answers` holds each `ground_truth` by id. */
export function bfclCase(row: JsonObject, answers: Map<string, Json>): Case {
  const id = asText(row.id ?? "");
  const turns = [row.question ?? []].flat();
  if (turns.filter(Array.isArray).length > 1 || row.function === undefined) {
    throw new InputError(
      "Of BFCL, only the single-turn cases that list their functions can be read.",
    );
  }
  const truth =
    row.ground_truth ?? answers.get(id) ?? (id.includes("irrelevance") ? [] : undefined);
  if (truth === undefined) {
    throw new InputError(
      `${id} has no accepted answer. Give the file of the same name from BFCL's possible_answer folder too.`,
    );
  }
  return {
    id,
    ...conversationOf(turns.flat()),
    expect: [truth].flat().map(expectedCall),
    labelledBy: "dataset",
    tools: toolsIn(row.function),
  };
}
