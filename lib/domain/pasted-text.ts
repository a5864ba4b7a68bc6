// What editors and chats put around a text. A source keeps both as saved, so that its patches apply.

/** The byte order mark, which Excel and some Windows editors write at the start of a UTF-8 file. */
export const BOM = "\uFEFF";

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(BOM.length) : text;
}

/** An indented fence is left alone unless it opens the text: it may be part of a YAML description. */
const FENCE = /```(?<=(?:^\s*|\n)```)[\w-]*/g;

/** Replaces Markdown code fences with as many spaces, so that every offset stays the same. */
export function blankFences(text: string): string {
  return text.replace(FENCE, (fence) => " ".repeat(fence.length));
}

/** A fenced block in a model's reply, which may have been cut off. The group is its content. */
export const FENCED_BLOCK = /```(?:[\w-]*\n)?([\s\S]*?)(?:```|$)/g;

/** A text box turns every line end into LF. This gives its text the line ends of the original again. */
export function withLineEndsOf(original: string, text: string): string {
  return original.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
}
