import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { nestsDeeperThan } from "@/lib/schema/walk";
import { InputError, isInputError } from "@/lib/utils/errors";
import { isObject, valueAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { createSpanFile } from "../spans/span-file";
import { joinRequests } from "./join-requests";
import { readBody } from "./read-body";
import { isMessage } from "./read-messages";
import { claudeCode } from "./sessions/claude-code";
import { codex } from "./sessions/codex";
import { codexExec } from "./sessions/codex-exec";
import type { SessionLog } from "./sessions/session-log";
import { splitRecords } from "./split-records";
import { MAX_DEPTH, type Transcript, type TranscriptRead } from "./transcript";

const SESSION_LOGS = [claudeCode, codex, codexExec];

/** Keeps a line of a file that is one conversation, which can only be read at the file's end. */
function hold<Line>(lines: Line[], line: Line): void {
  if (lines.push(line) <= LIMITS.transcriptMessages) return;
  throw new InputError(
    `A file with one message per line is one conversation, and the limit is ${plural(LIMITS.transcriptMessages, "message")}.`,
  );
}

function attempt(place: string, read: () => Transcript): TranscriptRead[] {
  try {
    const transcript = read();
    return transcript.pieces.length > 0 ? [{ place, transcript }] : [];
  } catch (error) {
    if (!isInputError(error)) throw error;
    return [{ place, problem: error.message }];
  }
}

function readSessions(log: SessionLog, records: JsonObject[]): TranscriptRead[] {
  const sessions = log.split(records);
  return sessions.flatMap((session) =>
    attempt(sessions.length > 1 ? session.name : "", () => log.read(session.records)),
  );
}

async function* readRecords(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<TranscriptRead> {
  const spanFile = createSpanFile();
  /** The messages of a file that has one message per line. */
  const messages: Json[] = [];
  let sessionLog: SessionLog | undefined;
  const sessionRecords: JsonObject[] = [];

  function* readValue(value: Json, place: string): Generator<TranscriptRead> {
    if (isObject(value)) {
      sessionLog ??= SESSION_LOGS.find(({ recognizes }) => recognizes(value));
      if (sessionLog && !value.messages) return hold(sessionRecords, value);
    }
    const ended = spanFile.add(value);
    if (ended) yield* ended;
    else if (isMessage(value) && !valueAt(value, "messages")) hold(messages, value);
    else if (Array.isArray(value) && value.length > 0 && !value.some(isMessage)) {
      for (const [index, item] of value.entries()) {
        yield* readValue(item, [place, `item ${index + 1}`].filter(Boolean).join(", "));
      }
    } else yield* attempt(place, () => readBody(value));
  }

  try {
    for await (const record of splitRecords(bytes)) {
      const place = record.line === undefined ? "" : `line ${record.line}`;
      if ("problem" in record) yield { place, problem: record.problem };
      else if (!nestsDeeperThan(record.value, MAX_DEPTH)) yield* readValue(record.value, place);
      else yield { place, problem: `It nests deeper than the limit of ${MAX_DEPTH} levels.` };
    }
  } catch (error) {
    if (!isInputError(error)) throw error;
    yield { place: "", problem: error.message };
  }
  yield* spanFile.end();
  if (messages.length > 0) yield* attempt("", () => readBody(messages));
  if (sessionLog) yield* readSessions(sessionLog, sessionRecords);
}

/** Every transcript in a file, one at a time. One that cannot be read does not stop the others. */
export function readTranscripts(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<TranscriptRead> {
  return joinRequests(readRecords(bytes));
}
