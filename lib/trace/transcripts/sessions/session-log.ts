import type { JsonObject } from "@/lib/domain/json";
import type { Transcript } from "../transcript";

/** The log of a coding agent, in which one conversation is spread over many records. */
export type SessionLog = {
  /** Whether a record shows that the file is such a log. All later records then belong to it. */
  recognizes: (record: JsonObject) => boolean;
  /** Divides the records into conversations. `name` tells them apart where there are several. */
  split: (records: JsonObject[]) => { name: string; records: JsonObject[] }[];
  read: (records: JsonObject[]) => Transcript;
};
