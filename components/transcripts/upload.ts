import { UNREACHABLE } from "@/components/api/client";
import { noteStatus, SESSION_ENDED } from "@/components/api/session";
import { LIMITS } from "@/lib/domain/limits";
import type { ImportReport } from "@/lib/domain/transcript-import";
import { FILE_MARK } from "@/lib/domain/transcript-upload";
import { parseJson, parseJsonOrThrow, textAt } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";
import type { Result } from "@/lib/utils/result";
import type { Offer } from "./offer";

type Options = {
  query: { project: string; modelOf: string };
  signal: AbortSignal;
  onProgress: (share: number) => void;
};

/** The server reads only as fast as it imports, so the upload's progress is the import's progress. `fetch` does not report it. */
export function uploadTranscripts(
  { text, files }: Offer,
  { query, signal, onProgress }: Options,
): Promise<Result<ImportReport>> {
  const body = new Blob(
    files.length > 0 ? files.flatMap((file) => [FILE_MARK + file.name + FILE_MARK, file]) : [text],
  );
  return new Promise((resolve) => {
    const fail = (error: string): void => resolve({ ok: false, error });
    if (body.size > LIMITS.transcriptUploadBytes) {
      return fail(
        `That is ${megabytes(body.size)}, and the limit is ${megabytes(LIMITS.transcriptUploadBytes)}.`,
      );
    }
    const upload = new XMLHttpRequest();
    upload.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    upload.onload = () => {
      const { status, responseText } = upload;
      if (status === 200) return resolve({ ok: true, value: parseJsonOrThrow(responseText) });
      if (noteStatus(status)) return fail(SESSION_ENDED);
      fail(textAt(parseJson(responseText), "error") || `The server answered ${status}.`);
    };
    upload.onerror = () => fail(`${UNREACHABLE} A folder cannot be sent: choose the files in it.`);
    upload.onabort = () => fail("Stopped. What had arrived by then is kept.");
    signal.addEventListener("abort", () => upload.abort());
    upload.open("POST", `/api/transcripts?${new URLSearchParams(query)}`);
    upload.send(body);
  });
}
