/** In an upload of several files, each opens with its name between two of these. JSON holds none. */
export const FILE_MARK = "\x1e";

export type ImportedKind = {
  title: string;
  count: number;
  /** The first few. */
  examples: { runId: string; place: string; message: string }[];
};

/** What came of importing transcripts. */
export type ImportReport = {
  /** The project that was made, and the conversation to open. Left out if nothing could be read. */
  opens?: { projectId: string; runId: string };
  transcripts: number;
  calls: number;
  failedCalls: number;
  /** The most frequent first. */
  diagnoses: ImportedKind[];
  /** How many could not be read, and the first of those. */
  unread: number;
  problems: string[];
  /** What was inferred or left out. */
  notes: string[];
};
