// Text from a file, a tool or a model must not become markup, a link or a mention.
import { oneLine, plain } from "../output/terminal";

function ticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function codeSpan(text: string): string {
  const line = oneLine(text);
  const ticks = ticksAround(line, 1);
  const gap = line.includes("`") ? " " : "";
  return ticks + gap + line + gap + ticks;
}

export function codeBlock(text: string, language = "text"): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}${language}\n${plain(text)}\n${ticks}`;
}

const HARMLESS = /^[("“]?\$?(?!www\.|gh-\d)[\p{L}\p{N}=×…][\p{L}\p{N}.,%'’-]*[)"”]?[.,;:?!]?$/iu;

/** A sentence that may quote anything. GitHub links even escaped text, so odd words become code. */
export function sentence(text: string): string {
  return oneLine(text).replace(/`([^`]+)`(?=[.,;:]?( |$))|\S+/g, (word, quoted?: string) =>
    HARMLESS.test(word) ? word : codeSpan(quoted ?? word),
  );
}
