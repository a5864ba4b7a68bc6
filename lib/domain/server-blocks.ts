import { blankFences, withoutBom } from "./pasted-text";
import { looksLikeServers } from "./reach";
import type { Source, SourceFile } from "./source";

const REASON = '"Left out, since it may hold secrets."';
const OPENS_SERVERS = /\bmcpServers\b["']?(?:\s*:[^={}\n]*=|\s*[:=])\s*(?=[{[])/g;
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
      // What takes its place is an object, which cannot be spread into an array.
      const { length } = text[at] === "[" && whole ? whole : callee;
      if (whole) servers.push({ start: start - length, end, isCall: true });
    }
  }
  return servers.filter(({ start, end, isCall }) => {
    const server = text.slice(start, end);
    return !isCall || (/["'`]/.test(server) && !definesTools(server));
  });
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
  let [kept, done] = ["", 0];
  for (const { 0: opening, index } of text.matchAll(OPENS_SERVERS)) {
    if (index < done) continue;
    for (const { start, end } of serversAt(text, index + opening.length)) {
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

/** A block typed into a source starts no server, and holds its secrets in plain text, so no copy has it. */
export function withoutServerBlocks(sources: Source[]): Source[] {
  return sources.map((source) => {
    function copyOf(file: SourceFile): string {
      const name = file.path.slice(file.path.lastIndexOf("/") + 1);
      if (splitServerBlock(file).rest) return withoutServers(file.text);
      const isData = source.files.some(
        (other) => other !== file && other.text.includes(`/${name}`),
      );
      return isData ? file.text : `{ "mcpServers": ${REASON} }\n`;
    }
    return { ...source, files: source.files.map((file) => ({ ...file, text: copyOf(file) })) };
  });
}
