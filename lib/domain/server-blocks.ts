import { looksLikeServers } from "./reach";
import type { Source, SourceFile } from "./source";

const REASON = '"Left out, since it may hold secrets."';
const OPENS_SERVERS = /\bmcpServers\b["']?(?:\s*:[^={}\n]*=|\s*[:=])\s*(?=\{)/g;
/** A block on lines of its own, as a settings file has it, with or without the braces around it. */
const OPENS_BLOCK = /^(?:```\w*\s+)?(?:(?=\{\s*"mcpServers"\s*:)|(?="mcpServers"\s*:\s*\{))/m;
const YAML_BLOCK = /^mcpServers:[ \t]*\r?\n(?:\s*?^[ \t]+.*)+/m;
/** A tool may have a parameter of that name. */
const SCHEMA_KEY = /(properties|items)["']?\s*:\s*$/i;
/** A comment is passed over, as in "1) first", unless its braces may belong to a block that is commented out. */
const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|\/\/[^\n{}]*$|[{}()]/gm;

type Span = { start: number; end: number };

/** Where the first `{` from `at` closes, and the objects directly in it. One left open takes all the rest. */
function readObject(text: string, at: number): { end: number; members: Span[] } {
  const members: Span[] = [];
  const open: number[] = [];
  for (const { 0: token, index } of text.slice(at).matchAll(TOKEN)) {
    const place = at + index;
    if (token === "{" || token === "(") open.push(place);
    if (token !== "}" && token !== ")") continue;
    const start = open.pop() ?? place;
    if (open.length === 0) return { end: place + 1, members };
    if (open.length === 1 && token === "}") members.push({ start, end: place + 1 });
  }
  const { length: end } = text;
  return { end, members: open[1] ? [...members, { start: open[1], end }] : members };
}

/** Takes a block that was pasted above or below some tools out of their file. */
export function splitServerBlock(file: SourceFile): { rest?: SourceFile; block?: SourceFile } {
  const { text } = file;
  const yaml = YAML_BLOCK.exec(text);
  const found = OPENS_BLOCK.exec(text) ?? yaml;
  if (!found) return looksLikeServers(text) ? { block: file } : { rest: file };
  const start = found.index + (found === yaml ? 0 : found[0].length);
  const end = found === yaml ? start + found[0].length : readObject(text, start).end;
  const rest = text.slice(0, found.index) + text.slice(end).replace(/^[,;]?\s*(```\s*)?/, "");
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
    for (const { start, end } of readObject(text, index + opening.length).members) {
      if (SCHEMA_KEY.test(text.slice(Math.max(0, start - 20), start))) continue;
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
