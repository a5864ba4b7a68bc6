import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colour = (token: string): string => `var(--color-${token})`;

function underline(style: string, token: string): Record<string, string> {
  return {
    backgroundImage: "none",
    textDecoration: `underline ${style} ${colour(token)}`,
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  };
}

const control = {
  border: `1px solid ${colour("line-strong")}`,
  borderRadius: "4px",
  background: colour("surface"),
  fontSize: "12px",
};

/** Built on the app's colour tokens, so it follows light and dark by itself. */
export const EDITOR_THEME: Extension = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "12px", color: colour("ink") },
    "&.cm-focused, .cm-content": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "19px" },
    ".cm-content": { padding: "8px 0", caretColor: colour("ink") },
    // A wrapped line is indented, so that it does not look like a new line.
    ".cm-line": { paddingLeft: "calc(6px + 8ch)", textIndent: "-8ch" },
    ".cm-gutters": { background: colour("surface"), color: colour("faint"), border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 6px 0 0", minWidth: "24px" },
    ".cm-activeLine": { background: `color-mix(in srgb, ${colour("ink")} 4%, transparent)` },
    ".cm-activeLineGutter": { background: "none", color: colour("ink") },
    ".cm-placeholder": { color: colour("faint") },
    "&.cm-focused .cm-matchingBracket": { background: colour("line") },
    ".cm-searchMatch": { background: colour("wait-soft"), outline: `1px solid ${colour("wait")}` },
    ".cm-searchMatch-selected": { outlineWidth: "2px" },
    ".cm-panels": {
      background: colour("canvas"),
      color: colour("ink"),
      borderColor: colour("line"),
    },
    ".cm-textfield, .cm-button, .cm-button:active": control,
    ".cm-tooltip": {
      ...control,
      maxWidth: "26rem",
      background: colour("raised"),
      boxShadow: "var(--shadow-float)",
    },
    ".cm-diagnostic": { padding: "6px 10px" },
    ".cm-diagnostic-error": { borderLeft: `2px solid ${colour("failure")}` },
    ".cm-diagnostic-warning": { borderLeft: `2px solid ${colour("wait")}` },
    ".cm-diagnostic-info": { borderLeft: `2px solid ${colour("faint")}` },
    ".cm-lintRange-error": underline("wavy", "failure"),
    ".cm-lintRange-warning": underline("dashed", "wait"),
    ".cm-lintRange-info": { backgroundImage: "none" },
    ".cm-gutter-lint": { width: "18px" },
    ".cm-gutter-lint .cm-gutterElement": { padding: "5px 0 0 7px" },
    ".cm-lint-marker": { content: "normal", width: "8px", height: "8px" },
    ".cm-lint-marker-error": { background: colour("failure"), borderRadius: "50%" },
    ".cm-lint-marker-warning": {
      background: colour("wait"),
      clipPath: "polygon(50% 0, 100% 100%, 0 100%)",
    },
    ".cm-lint-marker-info": { border: `1px solid ${colour("faint")}`, borderRadius: "50%" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.bool, tags.null], color: colour("model") },
      { tag: [tags.string, tags.regexp], color: colour("tool") },
      { tag: [tags.number, tags.typeName], color: colour("wait") },
      {
        tag: [tags.function(tags.variableName), tags.function(tags.propertyName)],
        color: colour("accent"),
      },
      { tag: tags.comment, color: colour("faint") },
      { tag: [tags.punctuation, tags.operator], color: colour("muted") },
    ]),
  ),
];
