import { Readable } from "node:stream";
import type { Json } from "@/lib/domain/json";
import type { Model, ModelSettings } from "@/lib/domain/model";
import { messageOf } from "@/lib/utils/errors";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { createRemoteModel } from "../remote/remote-model";
import { localName } from "./catalogue";
import type { LocalRunner } from "./host";

/** The model's process uses the Chat Completions format, so it is read like any provider. This URL is never contacted. */
const NO_ADDRESS = "http://local.invalid/v1";

export function createLocalModel(settings: ModelSettings, host: LocalRunner): Promise<Model> {
  const eventOf = (chunk: Json): Buffer => Buffer.from(`data: ${stringifyJson(chunk)}\n\n`);

  async function* events({ body, signal }: RequestInit): AsyncIterable<Buffer> {
    try {
      const model = { id: settings.id, kind: "chat" as const };
      const chunks = host.run<Json>(model, parseJsonOrThrow(String(body)), signal ?? undefined);
      for await (const chunk of chunks) yield eventOf(chunk);
    } catch (error) {
      yield eventOf({ error: { type: "invalid_request_error", message: messageOf(error) } });
    }
  }

  return createRemoteModel(
    { ...settings, id: localName(settings.id), baseUrl: NO_ADDRESS },
    { fetch: async (_url, init) => new Response(streamOf(events(init))) },
  );
}

function streamOf(pieces: AsyncIterable<Buffer>): ReadableStream {
  return Readable.toWeb(Readable.from(pieces)) as ReadableStream;
}
