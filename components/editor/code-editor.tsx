"use client";

import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentWithTab,
} from "@codemirror/commands";
import { tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  EditorState,
  type EditorStateConfig,
  type Extension,
  StateEffect,
  type Text,
  Transaction,
} from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useProject } from "@/components/project/store";
import { Callout } from "@/components/ui/callout";
import type { Severity } from "@/lib/domain/finding";
import { LIMITS } from "@/lib/domain/limits";
import { withLineEndsOf } from "@/lib/domain/pasted-text";
import type { Place } from "@/lib/domain/source";
import { megabytes } from "@/lib/utils/phrases";
import { EDITOR_THEME } from "./editor-theme";

export type Mark = { severity: Severity; message: string; place: Place };

type Props = {
  /** Names the file among all of the project's. */
  id: string;
  path: string;
  text: string;
  onChange: (text: string) => void;
  /** If this is left out, the previous marks stay, and move with the text. */
  marks?: Mark[];
  /** The cursor goes there whenever this is a new object. */
  jumpTo?: Place;
};

// Mod-Enter is the workbench's "Try again".
const KEYS = [
  ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
  ...historyKeymap,
  ...searchKeymap,
  indentWithTab,
];

const KEPT_FIELDS = { history: historyField };

async function languageOf(path: string): Promise<Extension> {
  if (/\.json$/i.test(path)) return (await import("@codemirror/lang-json")).json();
  if (/\.ya?ml$/i.test(path)) return (await import("@codemirror/lang-yaml")).yaml();
  return /x$/i.test(path) ? tsxLanguage : typescriptLanguage;
}

/** From the place to the end of its line. */
function rangeOf(doc: Text, { line = 1, column = 1 }: Place): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return { from: Math.min(from + Math.max(column - 1, text.search(/\S|$/)), to), to };
}

export function CodeEditor({ id, path, text, onChange, marks, jumpTo }: Props): ReactNode {
  const kept = useProject((state) => state.kept);
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  /** The text that the editor holds, with the file's own line ends. */
  const held = useRef(text);
  const [wasTooLarge, setWasTooLarge] = useState(false);

  const onEdit = useEffectEvent((doc: Text) => {
    held.current = withLineEndsOf(held.current, doc.toString());
    onChange(held.current);
  });

  useEffect(() => {
    const config: EditorStateConfig = {
      doc: held.current,
      extensions: [
        lintGutter(),
        lineNumbers(),
        highlightActiveLine(),
        highlightActiveLineGutter(),
        history(),
        bracketMatching(),
        indentOnInput(),
        keymap.of(KEYS),
        placeholder("Paste or write tools here"),
        EDITOR_THEME,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": `Source of ${path}`, tabindex: "0" }),
        EditorState.transactionFilter.of((change) => {
          if (!change.docChanged || change.annotation(Transaction.remote)) return change;
          // A file that is over the limit already can still be shortened.
          const most = Math.max(LIMITS.sourceBytes, change.startState.doc.length);
          setWasTooLarge(change.newDoc.length > most);
          return change.newDoc.length > most ? [] : change;
        }),
        // A file that is pasted whole keeps its own line endings.
        EditorView.clipboardInputFilter.of((pasted, { selection, doc }) => {
          if (selection.main.to - selection.main.from === doc.length) held.current = pasted;
          return pasted;
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
            onEdit(state.doc);
        }),
      ],
    };
    // The undo history outlasts a change of tab, unless the text has changed meanwhile.
    const left = kept.get(`editor ${id}`) as { text: string; state: unknown } | undefined;
    const view = new EditorView({
      parent: parent.current ?? undefined,
      state:
        left?.text === held.current
          ? EditorState.fromJSON(left.state, config, KEPT_FIELDS)
          : EditorState.create(config),
    });
    editor.current = view;
    languageOf(path).then((language) =>
      view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
    );
    return () => {
      kept.set(`editor ${id}`, { text: held.current, state: view.state.toJSON(KEPT_FIELDS) });
      view.destroy();
    };
  }, [id, path, kept]);

  useEffect(() => {
    const view = editor.current;
    if (!view || text === held.current) return;
    held.current = text;
    const doc = view.state.toText(text);
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: doc },
      selection: { anchor: Math.min(view.state.selection.main.anchor, doc.length) },
      annotations: Transaction.remote.of(true),
    });
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !marks) return;
    const diagnostics = marks.map(
      ({ severity, message, place }): Diagnostic => ({
        ...rangeOf(view.state.doc, place),
        severity: severity === "note" ? "info" : severity,
        message,
      }),
    );
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [marks]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !jumpTo) return;
    const { from } = rangeOf(view.state.doc, jumpTo);
    view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 57 }),
    });
  }, [jumpTo]);

  return (
    <>
      {wasTooLarge && (
        <Callout tone="failure" className="m-2">
          That text was not added, because it would take this file over the limit of{" "}
          {megabytes(LIMITS.sourceBytes)}.
        </Callout>
      )}
      <div ref={parent} className="min-h-0 grow basis-0" />
    </>
  );
}
