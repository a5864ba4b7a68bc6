import type { JsonObject } from "@/lib/domain/json";
import type { ModelFiles } from "./library";

/** The first argument of a model's process, as JSON. */
export type LaunchOptions = ModelFiles & { threads?: number };

/** Starts a job. Without `job`, it cancels the job that has this id. */
export type JobRequest<Job = unknown> = { id: number; job?: Job };

/** A job sends any number of items, and ends with an update that has no item. */
export type JobUpdate<Item = unknown> = { id: number; item?: Item; error?: string };

/** Turns a Chat Completions request into its chunks, or texts into their vectors. */
export type LocalEngine<Job, Item> = (job: Job, signal: AbortSignal) => AsyncIterable<Item>;
export type ChatEngine = LocalEngine<JsonObject, JsonObject>;
export type EmbeddingEngine = LocalEngine<string[], Float32Array>;
