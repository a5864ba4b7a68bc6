const MB = 1024 * 1024;

/** Every limit on input. Input that exceeds one is refused quickly, with a message that names the limit. */
export const LIMITS = {
  sourceBytes: 8 * MB,
  tools: 5_000,
  /** In the folder of a watched agent: how many files are searched for a text, and how large each may be. */
  searchedFiles: 50_000,
  searchedFileBytes: 1 * MB,
  /** In the similarity map, which scores every pair in the browser. */
  toolsComparedByMeaning: 1_000,
  /** Of a schema, of arguments and of a result. */
  nesting: 100,
  /** Parts of one schema once its `$ref`s are written out. */
  schemaNodes: 20_000,
  /** Steps to validate one value, in addition to those that its size requires. */
  validationSteps: 200_000,
  promptBytes: 1 * MB,
  resultBytes: 32 * MB,
  /** Of one model reply as it streams, with every chunk's envelope. */
  replyBytes: 128 * MB,
  /** Of one model reply's text, reasoning and arguments together: about 500,000 tokens. */
  replyCharacters: 2_000_000,
  replyCalls: 2_000,
  uploadBytes: 32 * MB,
  /** Of a workbook's sheets once they are unpacked. */
  workbookBytes: 128 * MB,
  /** Of one line of transcripts, or of a file that is one JSON value. */
  transcriptBytes: 64 * MB,
  /** In a file that has one message per line. */
  transcriptMessages: 100_000,
  /** Of all the transcripts in one upload, which is read as it arrives. */
  transcriptUploadBytes: 1024 * MB,
  /** Of the recorded results that one import keeps as mocks. */
  recordedBytes: 2 * MB,
  /** A run file holds whole results, so it may be larger than any other upload. */
  runFileBytes: 256 * MB,
  /** A larger request passes through the recorder without being recorded. */
  recordedRequestBytes: 64 * MB,
  /** For each recorder address: turns that wait for the agent, and ended turns that a follow-up can join. */
  waitingTurns: 2_000,
  rememberedTurns: 10_000,
  /** How long a recorded turn waits for the results of its calls. */
  agentSilenceMs: 10 * 60_000,
  runsAtOnce: 256,
  cases: 50_000,
  /** Of one experiment. */
  arms: 64,
  trials: 200_000,
  /** By default, how long the user's agent may go in a trial without calling its model or exiting. */
  agentTrialSilenceMs: 120_000,
  /** Of the optimizer. */
  rounds: 10,
  /** Cases that a model drafts at one time. */
  drafts: 200,
  /** How many conversations keep their module state for a follow-up, and for how long. */
  idleConversations: 16,
  idleConversationMs: 30 * 60_000,
  /** Connected at once, and how long one may take to start or to list its tools. */
  mcpServers: 64,
  mcpAnswerMs: 60_000,
  /** Concurrent requests from one source's code. */
  fetchesAtOnce: 32,
  /** From one address. */
  wrongTokensAMinute: 10,
  sandboxMemoryBytes: 256 * MB,
  /** How long users' code may compute without yielding. */
  sandboxBusyMs: 3_000,
  nativeLoadMs: 60_000,
  /** Of what one call prints. */
  logLines: 200,
  logLineLength: 10_000,
} as const;
