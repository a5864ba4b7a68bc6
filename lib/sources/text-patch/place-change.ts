// Decides where one edit is written, or why it is not.
import { extname } from "node:path";
import type { SourceFile } from "@/lib/domain/source";
import { code, listed } from "@/lib/utils/phrases";
import type { TextChange } from "../patch/change-text";
import type { Hunk } from "../patch/place-values";
import { align, withoutSpace } from "./align";
import { findText, type Match, placeAt, placeOf, type SentText, textBefore } from "./find-text";
import { backslashWriter, indentAt, textOf } from "./literal";
import { docstringPlaces } from "./read-python";
import { hasSections } from "./regions";
import { hunksIn, withLineEnds, writeChange } from "./write-change";

/** The hunks to write into one file, or the reason why the edit cannot be written. */
export type Placement = { path: string; hunks: Hunk[] } | string;

/** A text of the captured tools that is to stay as it is. `label` names it in a message. */
export type OtherText = SentText & { label: string };

/** `editCount` descriptions get this very edit. The `others` must stay as they are. */
export type EditScope = { others: OtherText[]; editCount: number };

const IMPORT_OR_COMMENT = /^\s*(#|\/\/|from |import |export \{|,?\s*$)/;

/** Whether the other text is made from the same string, since it has none of its own. */
function comesFrom(files: SourceFile[], other: OtherText, { region }: Match): boolean {
  if (!align(region.characters, withoutSpace(other.text))) return false;
  const text = withoutSpace(textOf(region.characters));
  return !findText(files, other).some(
    (own) => own.region !== region && withoutSpace(textOf(own.region.characters)).includes(text),
  );
}

/** If the string is the value of a constant, the lines that use the constant, without its name. */
function usesOf({ file, region }: Match, files: SourceFile[]): { rest: string; place: string }[] {
  const assignment = /(?:^|\n)(?:export |const |let |var |\s)*([A-Za-z_]\w*)(?:: \w+)? = \(?\s*$/;
  const name = assignment.exec(textBefore(file.text, region.literal))?.[1];
  // A name such as `description` is a field that many classes have.
  if (!name || /^(desc|doc|help)[a-z]*$/.test(name)) return [];
  const use = new RegExp(`^.*(?<![\\w"'])${name}\\b(?!(?:: \\w+)? = ).*`, "gm");
  return files
    .filter(({ path, text }) => extname(path) === extname(file.path) && text.includes(name))
    .flatMap((one) =>
      [...one.text.matchAll(use)].map(({ 0: line, index }) => ({
        rest: line.replaceAll(name, ""),
        place: placeAt(one, index),
      })),
    )
    .filter(({ rest }) => !IMPORT_OR_COMMENT.test(rest));
}

/** Says what else would change with this string, if anything. */
function whatElseChanges(files: SourceFile[], match: Match, scope?: EditScope): string | undefined {
  const sharers = scope?.others.filter((other) => comesFrom(files, other, match)) ?? [];
  if (sharers.length > 0)
    return `also describes ${listed(sharers.map(({ label }) => code(label)))}, which would change too`;
  // Code may use the system prompt in any number of places, but a part of it may be another agent's too.
  if (!scope && match.fit !== "part") return undefined;
  const uses = usesOf(match, files);
  const onlyDescribes = !scope || uses.every(({ rest }) => /desc|doc|Annotated/i.test(rest));
  if (onlyDescribes && uses.length <= (scope?.editCount ?? 1)) return undefined;
  return `is a constant, so the edit would change all its uses: ${listed(uses.map(({ place }) => place))}`;
}

/** The best fits among the places that hold the edited words, and of one string only one region. */
function candidatesOf(matches: Match[], change: TextChange): { match: Match; hunks: Hunk[] }[] {
  const writable = matches.flatMap((match) => {
    const hunks = hunksIn(match, change);
    return hunks ? { match, hunks } : [];
  });
  const best = writable.filter(({ match }) => match.fit === writable[0]?.match.fit);
  return best.filter(
    ({ match: { region } }, at) =>
      region.parameter ||
      best.findIndex(({ match }) => match.region.literal === region.literal) === at,
  );
}

/** Some frameworks send a docstring whole. Its sections are then plain text, unless a parameter has its text from one. */
function sendsSections(was: string, scope?: EditScope): boolean {
  const isInside = ({ parameter, text }: OtherText): boolean =>
    parameter !== undefined && withoutSpace(was).includes(withoutSpace(text));
  return hasSections(was) && !scope?.others.some(isInside);
}

/** `scope` is left out for the system prompt. */
export function placeText(
  files: SourceFile[],
  given: TextChange & { parameter?: string },
  scope?: EditScope,
): Placement {
  const tidy = (text: string): string => text.replaceAll("\r\n", "\n").trim();
  const change = { was: tidy(given.was), text: tidy(given.text) };
  const matches = findText(files, { text: change.was, parameter: given.parameter });
  if (!matches[0]) return "The old text was not found in the folder.";
  const candidates = candidatesOf(matches, change);
  if (!candidates[0])
    return `The edit changes words that the string at ${placeOf(matches[0])} does not hold, such as a value that the code computes.`;
  const places = candidates.map(({ match }) => placeOf(match));
  if (places.length > 1)
    return `The old text was found in ${places.length} places: ${listed(places, "and", 20)}.`;
  const { match, hunks } = candidates[0];
  const effect = whatElseChanges(files, match, scope);
  if (effect) return `The text at ${places[0]} ${effect}.`;
  const written = writeChange(match, hunks, change, sendsSections(change.was, scope));
  return written
    ? { path: match.file.path, hunks: written }
    : `The new text cannot be written at ${places[0]} without changing something else.`;
}

/** Every place where a tool's name stands as a word, but for documents. */
export function mentionsOf(files: SourceFile[], name: string): { file: SourceFile; at: number }[] {
  const pattern = new RegExp(`(?<![\\w-])${name.replace(/\W/g, "\\$&")}(?![\\w-])`, "g");
  return files
    .filter(
      ({ path, text }) => !/(^|\/)(readme|changelog)[^/]*$/i.test(path) && text.includes(name),
    )
    .flatMap((file) => [...file.text.matchAll(pattern)].map(({ index }) => ({ file, at: index })));
}

/** A rename is sure only if the name is given as `name="…"`, and nothing else in the folder uses it. */
export function placeName(
  files: SourceFile[],
  was: string,
  name: string,
): (Hunk & { path: string }) | undefined {
  const [only, second] = mentionsOf(files, was);
  if (!only || second || !/^[A-Za-z_][\w-]*$/.test(name)) return undefined;
  const { file, at } = only;
  const [before, after] = [
    file.text.slice(Math.max(0, at - 60), at),
    file.text.charAt(at + was.length),
  ];
  const quote = /(?:\bname(?:_override)?["']?\s*[:=]|tool\()\s*(["'`]?)$/i.exec(before)?.[1];
  const isWhole = quote
    ? after === quote
    : quote === "" && /\.ya?ml$/.test(file.path) && /^[\r\n]?$/.test(after);
  return isWhole ? { path: file.path, start: at, end: at + was.length, text: name } : undefined;
}

/** A first description is sure only as the docstring of the one Python function that is this tool. */
export function placeDocstring(
  files: SourceFile[],
  name: string,
  text: string,
): (Hunk & { path: string }) | undefined {
  const [only, second] = files
    .filter((file) => file.path.endsWith(".py") && file.text.includes(`def ${name}`))
    .flatMap((file) => docstringPlaces(file.text, name).map((start) => ({ file, start })));
  if (only?.start === undefined || second || hasSections(text)) return undefined;
  const { file, start } = only;
  const lineBreak = `\n${indentAt(file.text, start)}`;
  const inside = backslashWriter('"""')(text.trim(), '"').replace(/\n(?!\n)/g, lineBreak);
  return {
    path: file.path,
    start,
    end: start,
    text: withLineEnds(file, `"""${inside}"""${lineBreak}`),
  };
}
