import type { IncomingHttpHeaders } from "node:http";

export type MockCall = {
  name: string;
  /** Text is sent as it is, so it may be broken. Left out, `{}`. */
  arguments?: unknown;
  id?: string;
};

export type MockReply = {
  text?: string;
  /** Signed as the format signs it, and then demanded back unchanged. */
  reasoning?: string;
  calls?: MockCall[];
  /** Left out, the usual reason for what the reply holds. */
  finish?: "length";
  usage?: { input: number; output: number };
  /** Characters in each chunk of text and arguments. */
  chunkSize?: number;
  /** Raw chunks in place of all the above; text is sent unquoted, as "[DONE]" must be. */
  chunks?: unknown[];

  delayMs?: number;
  chunkDelayMs?: number;
  /** Sends only this many chunks. */
  stopAfter?: number;
  /** Cuts the socket, or leaves it open, where the stream would end. */
  end?: "cut" | "hang";

  /** Answers with this status and `body`, or with `message` in the format's own error shape. */
  status?: number;
  message?: string;
  body?: unknown;
  headers?: Record<string, string>;
};

/** A request as a script reads it, the same for every format. */
type Summary = {
  /** The names on the wire. */
  tools: string[];
  /** The last thing that the user said. */
  prompt: string;
  /** The results since then, as text. */
  results: string[];
};

// biome-ignore lint/suspicious/noExplicitAny: tests reach into bodies of four different shapes.
export type Body = any;

export type MockRequest = Summary & {
  format: Dialect["format"];
  path: string;
  headers: IncomingHttpHeaders;
  /** The body as it came, in which no number is rounded. */
  text: string;
  body: Body;
  /** Why it was refused, if it was. */
  refusal?: string;
};

export type Session = {
  nextId: (prefix: string) => string;
  /** What was signed, by the signature or the id of the call that it led to. */
  signed: Map<string, string>;
  /** The output of each response, by its id, for `previous_response_id`. */
  outputs: Map<string, Body[]>;
};

export type Dialect = {
  format: "chat" | "responses" | "anthropic" | "gemini";
  path: RegExp;
  keyHeader: string;
  summarize: (body: Body) => Summary;
  refusal: (request: MockRequest, session: Session) => string | undefined;
  chunks: (reply: MockReply, request: MockRequest, session: Session) => unknown[];
  /** The same reply as one object, for a request that does not ask for a stream. */
  whole: (chunks: Body[]) => unknown;
  error: (status: number, message: string) => unknown;
  list: (models: string[]) => unknown;
};

export const DEFAULT_USAGE = { input: 100, output: 20 };

export function pieces(text: string | undefined, { chunkSize = 8 }: MockReply): string[] {
  return text?.match(new RegExp(`.{1,${chunkSize}}`, "gsu")) ?? [];
}

export function argumentText({ arguments: value = {} }: MockCall): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function isJson(text: unknown): boolean {
  try {
    return typeof text === "string" && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** Text, or the texts of a list of content parts. */
export function textOf(content: Body): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
}

export function firstProblem<Item>(
  items: Item[] | undefined,
  check: (item: Item, index: number) => string | false | undefined,
): string | undefined {
  for (const [index, item] of (items ?? []).entries()) {
    const problem = check(item, index);
    if (problem) return problem;
  }
  return undefined;
}

export function namesProblem(names: string[], pattern: RegExp, most: number): string | undefined {
  if (names.length > most) return `Too many tools: ${names.length}, and the most is ${most}.`;
  if (new Set(names).size < names.length) return "Tool names must be unique.";
  return firstProblem(names, (name) => !pattern.test(name) && `Name '${name}' is not ${pattern}.`);
}

const isSearchTool = ({ type = "" }: Body): boolean => type.startsWith("tool_search");

/** The tools of a request, without the provider's own search tool. */
export function ownTools({ tools = [] }: Body): Body[] {
  return tools.filter((tool: Body) => !isSearchTool(tool));
}

export function deferralProblem({ tools = [] }: Body): string | undefined {
  const isLost = tools.some((tool: Body) => tool.defer_loading) && !tools.some(isSearchTool);
  return isLost ? "Deferred tools require tools.tool_search." : undefined;
}

export function pairingProblem(calls: string[], results: string[]): string | undefined {
  const isPaired = JSON.stringify(calls.toSorted()) === JSON.stringify(results.toSorted());
  if (isPaired && new Set(calls).size === calls.length) return undefined;
  return `Each call needs exactly one result: calls [${calls}], results [${results}].`;
}
