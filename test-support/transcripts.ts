import { createRunReader } from "../lib/server/transcripts/transcript-runs";
import { diagnose } from "../lib/trace/diagnoses/diagnose";
import { timelineOf } from "../lib/trace/timeline/timeline";
import { readTranscripts } from "../lib/trace/transcripts/read-transcripts";

let lastId = 0;

export const user = (content: string) => ({ role: "user", content });
export const says = (content: string) => ({ role: "assistant", content });

/** A step in the Chat Completions format: a call, and its result unless that is left out. */
export function calls(name: string, input: unknown, result?: unknown) {
  const id = `call_${++lastId}`;
  const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const call = { id, type: "function", function: { name, arguments: asText(input) } };
  return [
    { role: "assistant", content: null, tool_calls: [call] },
    ...(result === undefined ? [] : [{ role: "tool", tool_call_id: id, content: asText(result) }]),
  ];
}

export function chatTool(name: string, description: string, parameter: string) {
  const properties = { [parameter]: { type: "string" } };
  const parameters = { type: "object", properties, required: [parameter] };
  return { type: "function", function: { name, description, parameters } };
}

export async function* bytesOf(content: unknown, chunkSize = 65_536) {
  const bytes = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
}

/** Reads a file's text, or a value as JSON, the way that the command line and the server do. */
export async function readAll(content: unknown, chunkSize?: number) {
  const readRuns = createRunReader();
  const reads = [];
  for await (const read of readTranscripts(bytesOf(content, chunkSize))) reads.push(read);
  const conversations = reads.flatMap((read) =>
    "transcript" in read ? [readRuns(read.transcript).runs] : [],
  );
  const runs = conversations.flat();
  return {
    conversations,
    runs,
    problems: reads.flatMap((read) => ("problem" in read ? `${read.place}: ${read.problem}` : [])),
    calls: runs
      .flatMap(({ events }) => timelineOf(events).rows.filter((row) => row.kind === "call"))
      .map(({ start, end }) => ({
        ...end,
        name: start.name,
        arguments: start.arguments,
        step: start.step,
      })),
    /** Of the steps that have token counts. */
    usages: runs
      .flatMap(({ events }) => events.filter((event) => event.type === "step-end"))
      .flatMap(({ usage }) => (Object.keys(usage).length > 0 ? usage : [])),
    diagnoses: conversations.flatMap((turns) => diagnose(turns.map(({ events }) => events)).flat()),
  };
}

/** An agent that took the wrong tool, got nothing, and made the rest up. */
export const LOST_PARCEL = {
  model: "gpt-4o",
  tools: [
    chatTool("search_help", "Search for where an order or a parcel is", "query"),
    chatTool("get_shipment", "Carrier data", "order_id"),
  ],
  messages: [
    { role: "system", content: "You are the assistant of a shop." },
    user("Show shipment A-1041"),
    ...calls("get_shipment", { order_id: "A-1041" }, { order_id: "A-1041", state: "delivered" }),
    says("It was delivered."),
    user("Where is my parcel A-1042?"),
    ...calls("search_help", { query: "parcel A-1042" }, { results: [] }),
    says("Your parcel is in Leeds and arrives tomorrow. I've sent you the tracking link."),
  ],
};
