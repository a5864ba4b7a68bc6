import { z } from "zod";
import { RunChoice } from "@/lib/domain/run";
import { otlpRequest } from "@/lib/trace/otel/genai-spans";
import { stringifyJson } from "@/lib/utils/json";
import { sendTraces, tracesOf } from "../insights/traces";
import { operation } from "./operation";
import { download, Streamed } from "./streams";

const PATH = "/api/projects/{projectId}/traces";

/** In an address, run ids are separated by commas, and a boolean is text. */
const TraceQuery = z.object({
  projectId: z.string(),
  runs: z.preprocess(
    (runs: RunChoice | string) =>
      typeof runs === "string" && runs !== "all" ? runs.split(",") : runs,
    RunChoice,
  ),
  content: z.union([z.boolean(), z.stringbool()]).default(false),
});

/** Runs as OpenTelemetry traces. */
export const traces = {
  file: operation
    .route({ method: "GET", path: PATH, outputStructure: "detailed" })
    .input(TraceQuery)
    .output(Streamed)
    .handler(({ context, input }) => {
      async function* lines(): AsyncGenerator<string> {
        for await (const spans of tracesOf(context, input))
          yield `${stringifyJson(otlpRequest(spans))}\n`;
      }
      return download({ name: "traces.jsonl", type: "application/jsonl", pieces: lines() });
    }),

  send: operation
    .route({ path: PATH })
    .input(TraceQuery.extend({ endpoint: z.string(), headers: z.string().default("") }))
    .output(z.object({ runs: z.number(), spans: z.number() }))
    .handler(({ context, input, signal }) => sendTraces(tracesOf(context, input), input, signal)),
};
