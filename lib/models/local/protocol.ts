import type { JsonObject } from "@/lib/domain/json";
import type { Installed } from "./library";

/** The first argument of a model's process, as JSON. */
export type Launch = Installed & { threads?: number };

/** Without a `job`, it stops the one of that id. */
export type Order<Job = unknown> = { id: number; job?: Job };

/** A job gives any number of items, and then a report with none. */
export type Report<Item = unknown> = { id: number; item?: Item; error?: string };

/** From the body of a Chat Completions request to its chunks, or from texts to their vectors. */
export type Engine<Job, Item> = (job: Job, signal: AbortSignal) => AsyncIterable<Item>;
export type ChatEngine = Engine<JsonObject, JsonObject>;
export type EmbeddingEngine = Engine<string[], Float32Array>;
