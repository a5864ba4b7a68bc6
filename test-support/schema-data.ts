import { readdirSync } from "node:fs";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { readDocument } from "@/lib/sources/documents/read-document";
import { datasetPath, readDataset, readDatasetLines } from "./datasets";

type JudgedCall = {
  schema: JsonObject;
  arguments: Json;
  valid: boolean;
  unknownKeys: string[];
};

export function toolWith(inputSchema: JsonObject, name = "tide", description = ""): ToolSpec {
  const place = { sourceId: "test" };
  return { id: name, name, description, inputSchema, place, implementation: "none" };
}

function toolsIn(text: string): ToolSpec[] {
  return readDocument({ path: "tools.json", text }, "data").tools;
}

/** The tools of each real MCP server, by file name. */
export function catalogues(): Map<string, ToolSpec[]> {
  const files = readdirSync(datasetPath("catalogues")).filter((file) => file.endsWith(".json"));
  return new Map(files.map((file) => [file, toolsIn(readDataset(`catalogues/${file}`))]));
}

/** Arguments that models wrote for BFCL's cases, with a reference validator's verdict. */
export function bfclCalls(): JudgedCall[] {
  const files = readdirSync(datasetPath("bfcl")).filter((file) => file.endsWith(".json"));
  const rows = files.flatMap((file) => readDatasetLines<{ id: string }>(`bfcl/${file}`));
  const cases = new Map(rows.map((row) => [row.id, row]));
  type Row = JudgedCall & { id: string; tool: string };
  return readDatasetLines<Row>("model-outputs/arguments.jsonl").map((call) =>
    withSchema(call, toolsIn(JSON.stringify(cases.get(call.id)))),
  );
}

export function mcpCalls(): JudgedCall[] {
  const servers = catalogues();
  type Row = JudgedCall & { catalogue: string; tool: string };
  return readDatasetLines<Row>("model-outputs/mcp-calls.jsonl").map((call) =>
    withSchema(call, servers.get(call.catalogue.replace(/(\.json)?$/, ".json")) ?? []),
  );
}

function withSchema(call: JudgedCall & { tool: string }, tools: ToolSpec[]): JudgedCall {
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) throw new Error(`${call.tool} did not load.`);
  return { ...call, schema: tool.inputSchema };
}
