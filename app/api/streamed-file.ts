import { Readable } from "node:stream";
import type { StreamedFile } from "@/lib/server/insights/insights";
import { NO_STORE } from "./respond";

/** A download that is made no faster than it is read. */
export function streamedFile({ name, type, pieces }: StreamedFile): Response {
  const bytes = Readable.toWeb(Readable.from(pieces, { objectMode: false }));
  return new Response(bytes as ReadableStream, {
    headers: {
      ...NO_STORE,
      "content-type": type,
      "content-disposition": `attachment; filename="${name}"`,
    },
  });
}
