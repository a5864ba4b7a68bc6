import { looksLikeServers } from "./document-kinds";
import { blankFences, withoutBom } from "./pasted-text";
import { inArguments } from "./secrets/credentials";
import { findSecrets } from "./secrets/find-secrets";
import type { Source, SourceFile } from "./source";

const REASON = '"Left out, since it may hold secrets."';
/** The group is a function that builds the block, as in `mcpServers: defineServers({…})`. */
const OPENS_SERVERS =
  /(?:\bmcp_?servers\b["']?|"servers")(?:\s*:[^={}\n]{0,200}=|\s*[:=])\s*(?:(?=[{[])|((?:await |new )?[\w$.]{1,100}(?:<[^<>]{0,100}>)?)(?=\())/gi;
const STRING = /"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`/g;
/** A block on lines of its own, as a settings file has it, with or without the braces around it. */
const OPENS_BLOCK = /^(?:(?=\{\s*"mcpServers"\s*:)|(?="mcpServers"\s*:\s*\{))/m;
const YAML_BLOCK = /^mcpServers:[ \t]*\r?\n(?:\s*?^(?:[ \t]|- ).*)+/m;
/** A tool may have a parameter of that name. */
const SCHEMA_KEY = /(properties|items)["']?\s*:\s*$/i;
/** A comment is passed over, as in "1) first", unless its brackets may belong to a block that is commented out. */
const TOKEN =
  /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|\/\/(?![ \t]*\])[^\n{}]*$|[{}()[\]]/gm;
const CALLEE =
  /(?<![\w$.])(\.\.\.)?((?:new\s+)?[\w$]+(?:\s*\??\.[\w$]+)*(?:<[^<>]*>)?|(?<=\.\.\.))$/;
const CHAINED = /^\s*\??\.[\w$]+$/;
const LONGEST_CALLEE = 200;

type Span = { start: number; end: number };

/**
 * Where the first object or array from `at` closes, and what is directly in it: objects, what stands
 * in parentheses and, in an array, URLs. One left open takes all the rest.
 */
function readBlock(text: string, at: number): { end: number; members: Span[] } {
  const members: Span[] = [];
  const open: number[] = [];
  // Square brackets count only around the members of an array, since those of a comment may not pair.
  let lists = 0;
  for (const { 0: token, index } of text.slice(at).matchAll(TOKEN)) {
    const place = at + index;
    const end = place + token.length;
    if (text[at] === "[" && open.length === lists) {
      if (token === "[") lists = open.push(place);
      else if (token === "]") {
        open.pop();
        if (--lists === 0) return { end, members };
      } else if (/^["'`]\w+:\/\//.test(token)) members.push({ start: place, end });
    }
    if (token === "{" || token === "(") open.push(place);
    if (token !== "}" && token !== ")") continue;
    const start = open.pop() ?? place;
    if (open.length === 0) return { end, members };
    if (open.length === (lists || 1)) members.push({ start, end });
  }
  const { length: end } = text;
  const start = open[lists || 1];
  return { end, members: start ? [...members, { start, end }] : members };
}

/** A server that runs in the agent's own process is given its tools, which a copy needs, and no address. */
function definesTools(call: string): boolean {
  const at = call.indexOf("{");
  if (at < 0) return false;
  const { members } = readBlock(call, at);
  const own = [...members, { start: call.length }]
    .map(({ start }, nth) => call.slice(members[nth - 1]?.end ?? at, start))
    .join("");
  return /\btools\b/.test(own) && !/\b(command|url|env|headers)\b/.test(own);
}

/** Whether this is a server's configuration, and not only data about one, such as its name and status. */
function mayHoldSecrets(server: string, isInList: boolean): boolean {
  const isRecord = isInList && server.startsWith("{");
  const settings = isRecord
    ? /\bheaders\b/
    : isInList
      ? /\b(env|headers)\b/
      : /\b(env|headers|args)\b/;
  if (settings.test(server)) return true;
  // With no address in it, what looks generated is an id.
  if (server.startsWith("{") && !/\b(command|args|env)\b|:\/\//.test(server)) {
    return findSecrets(server, "code").length > 0;
  }
  const texts = Array.from(server.matchAll(STRING), ([quoted]) => quoted.slice(1, -1));
  return (
    findSecrets(server, "code").length > 0 || inArguments(texts, () => "").join() !== texts.join()
  );
}

/** The servers of the block at `at`. One that a call makes, as in `stdio({ env })`, is the whole call. */
function serversAt(text: string, at: number): Span[] {
  const servers: (Span & { isCall?: boolean })[] = [];
  for (const { start, end } of readBlock(text, at).members) {
    const last = servers.at(-1);
    const before = text.slice(Math.max(last?.end ?? at, start - LONGEST_CALLEE), start);
    if (text[start] !== "(") {
      if (!SCHEMA_KEY.test(before)) servers.push({ start, end });
    } else if (last && CHAINED.test(before)) last.end = end;
    else {
      const [whole, , callee = ""] = CALLEE.exec(before) ?? [];
      // Its replacement is an object, which cannot be spread into an array.
      const { length } = text[at] === "[" && whole ? whole : callee;
      if (whole) servers.push({ start: start - length, end, isCall: true });
    }
  }
  return servers.filter(({ start, end, isCall }) => {
    const server = text.slice(start, end);
    const isOwnCode = isCall && (!/["'`]/.test(server) || definesTools(server));
    return !isOwnCode && mayHoldSecrets(server, text[at] === "[");
  });
}

/** The servers that are given to the call whose parenthesis is at `at`, or else the whole call. */
function serversInCall(text: string, at: number, callee: string): Span[] {
  const [opening] = text.slice(at, at + 200).match(/^\(\s*(?=[{[])/) ?? [];
  const servers = opening ? serversAt(text, at + opening.length) : [];
  const call = { start: at - callee.length, end: readBlock(text, at).end };
  const edges = [call.start, ...servers.flatMap(({ start, end }) => [start, end]), call.end];
  const rest = edges
    .flatMap((edge, nth) => (nth % 2 === 0 ? text.slice(edge, edges[nth + 1]) : []))
    .join("");
  const isWhole = /["'`]/.test(rest) && !definesTools(rest) && mayHoldSecrets(rest, true);
  return isWhole ? [call] : servers;
}

/** Takes a block that was pasted above or below some tools out of their file. */
export function splitServerBlock(file: SourceFile): { rest?: SourceFile; block?: SourceFile } {
  const text = blankFences(withoutBom(file.text));
  const yaml = YAML_BLOCK.exec(text);
  const found = OPENS_BLOCK.exec(text) ?? yaml;
  if (!found) return looksLikeServers(text) ? { block: file } : { rest: file };
  const start = found.index;
  const end = found === yaml ? start + found[0].length : readBlock(text, start).end;
  const rest = text.slice(0, found.index) + text.slice(end).replace(/^[,;]?\s*/, "");
  if (looksLikeServers(text) && !/[(=]|description/.test(rest)) return { block: file };
  const block = { path: "The mcpServers block", text: text.slice(start, end) };
  return { block, rest: { ...file, text: rest } };
}

/** Empties each server in whatever block the text holds, and moves no line. */
function withoutServers(text: string): string {
  const breaksIn = (part: string): string => part.replace(/[^\n]/g, "");
  let [kept, done, read] = ["", 0, 0];
  for (const { 0: opening, 1: callee, index } of text.matchAll(OPENS_SERVERS)) {
    if (index < read) continue;
    const at = index + opening.length;
    read = readBlock(text, at).end;
    const isEditorBlock = opening.startsWith('"servers"');
    if (isEditorBlock && !/"(command|url)"/.test(text.slice(at, read))) continue;
    for (const { start, end } of callee ? serversInCall(text, at, callee) : serversAt(text, at)) {
      // Each line keeps the marks that make it a comment.
      const lines = text.slice(start, end).match(/\n[ \t]*(\/\/)?/g) ?? [];
      kept += `${text.slice(done, start)}{ "note": ${REASON}${lines.join("")} }`;
      done = end;
    }
  }
  return (kept + text.slice(done)).replace(
    new RegExp(YAML_BLOCK, "gm"),
    (block) => `mcpServers: ${REASON}${breaksIn(block)}`,
  );
}

function mapFiles(sources: Source[], inCode: (file: SourceFile) => string): Source[] {
  return sources.map((source) => {
    function copyOf(file: SourceFile): string {
      if (splitServerBlock(file).rest) return inCode(file);
      const name = file.path.slice(file.path.lastIndexOf("/") + 1);
      const isData = source.files.some(
        (other) => other !== file && other.text.includes(`/${name}`),
      );
      return isData ? inCode(file) : `{ "mcpServers": ${REASON} }\n`;
    }
    return { ...source, files: source.files.map((file) => ({ ...file, text: copyOf(file) })) };
  });
}

/** For a copy that is shared or exported. A block typed into a source holds its secrets in plain text. */
export function withoutServerBlocks(sources: Source[]): Source[] {
  return mapFiles(sources, ({ text }) => withoutServers(text));
}

/** For a copy that runs. Only a block that was pasted alone or beside the code is emptied, never code. */
export function withoutPastedBlocks(sources: Source[]): Source[] {
  return mapFiles(sources, ({ path, text }) => {
    const found = OPENS_BLOCK.exec(text) ?? YAML_BLOCK.exec(text);
    if (!found || /\.json$/.test(path)) return text;
    const before = blankFences(text).slice(0, found.index);
    const code = before.trimEnd();
    const isInCode = /[=([{,:]$/.test(code) || code.split("`").length % 2 === 0;
    if (isInCode) return text;
    const end = found[0] ? found.index + found[0].length : readBlock(text, found.index).end;
    return (
      text.slice(0, found.index) + withoutServers(text.slice(found.index, end)) + text.slice(end)
    );
  });
}
