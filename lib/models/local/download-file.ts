import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Fetch } from "@/lib/domain/network-access";
import { InputError, messageOf, rootCause } from "@/lib/utils/errors";
import { textAt } from "@/lib/utils/json";

const MAX_REDIRECTS = 5;
const IDLE_TIMEOUT_MS = 60_000;

export const partialPath = (path: string): string => `${path}.part`;

export function sizeOf(path: string): Promise<number> {
  return stat(path).then(
    ({ size }) => size,
    () => 0,
  );
}

/** Resumes an earlier download if there is one. `path` exists only once the file is complete. */
export async function downloadFile(
  url: string,
  path: string,
  { fetch, signal }: { fetch: Fetch; signal: AbortSignal },
): Promise<void> {
  const part = partialPath(path);
  const idle = new AbortController();
  const timer = setTimeout(() => idle.abort(new Error("no data for a minute")), IDLE_TIMEOUT_MS);
  const init = { signal: AbortSignal.any([signal, idle.signal]) };
  const { host } = new URL(url);
  try {
    // Starts one byte early, so that the range is valid even if the partial file is already complete.
    const from = Math.max((await sizeOf(part)) - 1, 0);
    const { response, sha256 } = await fetchWithRedirects(url, fetch, {
      ...init,
      headers: from > 0 ? { range: `bytes=${from}-` } : {},
    }).catch((error: unknown) => {
      throw new InputError(
        `Could not reach ${host} (${causeOf(error)}). Check the network and try again. The built-in matcher works without one.`,
      );
    });
    if (response.status === 416) await rm(part);
    if (!response.ok || !response.body || response.headers.get("content-type")?.includes("html")) {
      await response.body?.cancel();
      const answer = response.ok ? "a web page" : `status ${response.status}`;
      throw new InputError(
        `${host} answered with ${answer} instead of ${basename(path)}. Try again later, or set HF_ENDPOINT to a mirror.`,
      );
    }
    await write(response.body, part, response.status === 206 ? from : 0, timer).catch((error) => {
      throw new InputError(`The download stopped (${causeOf(error)}). Try again to resume it.`);
    });
    clearTimeout(timer);
    if (sha256 && sha256 !== (await hashOf(part, signal))) {
      await rm(part);
      throw new InputError(
        `${basename(path)} was damaged in the download, and has been deleted. Try again.`,
      );
    }
    await rename(part, path);
  } finally {
    clearTimeout(timer);
  }
}

/** Hugging Face gives a large file's checksum as it redirects to the file's host. */
async function fetchWithRedirects(
  url: string,
  fetch: Fetch,
  init: RequestInit,
): Promise<{ response: Response; sha256?: string }> {
  let sha256: string | undefined;
  for (let hop = 0, address = url; hop <= MAX_REDIRECTS; hop++) {
    const response = await fetch(address, { ...init, redirect: "manual" });
    sha256 ??= response.headers.get("x-linked-etag")?.match(/\b[\da-f]{64}\b/)?.[0];
    const location = response.headers.get("location");
    if (response.ok || !location) return { response, sha256 };
    await response.body?.cancel();
    address = new URL(location, address).href;
  }
  throw new Error("too many redirects");
}

/** Writes by position instead of appending, so two processes can download the same file safely. */
async function write(
  body: ReadableStream<Uint8Array>,
  path: string,
  start: number,
  idle: NodeJS.Timeout,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    let at = start;
    for await (const piece of body) {
      idle.refresh();
      await file.write(piece, 0, piece.length, at);
      at += piece.length;
    }
    await file.truncate(at);
  } finally {
    await file.close();
  }
}

async function hashOf(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash, { signal });
  return hash.digest("hex");
}

function causeOf(error: unknown): string {
  const root = rootCause(error);
  return messageOf(root) || textAt(root, "code");
}
