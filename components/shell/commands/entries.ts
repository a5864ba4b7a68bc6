import {
  ArrowRight,
  ClipboardPaste,
  Columns2,
  Contrast,
  Download,
  FileDiff,
  FolderOpen,
  Grid3x3,
  Keyboard,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Play,
  Plug,
  Plus,
  Radio,
  Redo2,
  RotateCw,
  ScrollText,
  Share2,
  Shield,
  Sparkle,
  SquarePen,
  Undo2,
  Wrench,
  Zap,
} from "lucide-react";
import { setTheme, THEMES } from "@/components/browser/theme";
import { KEYS } from "@/components/keyboard/keys";
import { sendCommand } from "@/components/keyboard/send-command";
import type { Command } from "@/components/keyboard/use-command";
import type { Pane, ProjectState } from "@/components/project/create-project-store";
import { focusDescription } from "@/components/project/focus-description";
import { offerTranscripts } from "@/components/transcripts/offer";
import { toolRows } from "@/components/workbench/tools/tool-rows";
import { activeVariant } from "@/lib/domain/new-project";
import type { ProjectSummary } from "@/lib/domain/project";
import { SCREENS } from "../screens";

export type PaletteEntry = {
  /** Where the label may not be unique in its group. */
  id?: string;
  label: string;
  Icon: LucideIcon;
  /** Other words that find it. */
  also?: string;
  keys?: string;
  /** The page that it goes to, after `run`. */
  href?: string;
  run?: () => unknown;
};

type Context = {
  state: ProjectState;
  projects: ProjectSummary[];
  /** Left out on the workbench itself. */
  workbenchHref?: string;
  onShortcuts: () => void;
};

function actions({ state, workbenchHref }: Context): (PaletteEntry | false | undefined)[] {
  const { project, analysis, history, tryAgain } = state;
  const sends = (command: Command, pane?: Pane): Pick<PaletteEntry, "href" | "run"> => ({
    href: workbenchHref,
    run() {
      if (pane) state.setPane(pane);
      sendCommand(command);
    },
  });
  const inConversation = (command: Command): Pick<PaletteEntry, "href" | "run"> =>
    sends(command, "conversation");
  const undone = history.undo.at(-1)?.label;
  const redone = history.redo.at(-1)?.label;
  return [
    { label: "Ask a question", Icon: MessageSquare, also: "run prompt", ...inConversation("ask") },
    tryAgain && { label: "Try again", Icon: RotateCw, also: "run", keys: KEYS.run, run: tryAgain },
    project.cases.length > 0 && {
      label: "Run cases",
      Icon: Play,
      also: "test prove",
      keys: KEYS.runCases,
      ...sends("run-cases"),
    },
    tryAgain && { label: "Share this run", Icon: Share2, also: "link", ...inConversation("share") },
    tryAgain && {
      label: "New conversation",
      Icon: SquarePen,
      also: "clear",
      ...inConversation("new-conversation"),
    },
    { label: "Paste or import tools", Icon: ClipboardPaste, also: "file", ...sends("import") },
    { label: "Import transcripts", Icon: ScrollText, also: "diagnose log", run: offerTranscripts },
    {
      label: "Connect your agent",
      Icon: Radio,
      also: "watch record",
      run: () => sendCommand("connect-agent"),
    },
    { label: "New tool", Icon: Plus, also: "add", ...sends("add-tool") },
    { label: "Choose a model", Icon: Sparkle, also: "provider llm", ...inConversation("model") },
    { label: "Guards", Icon: Shield, also: "retries limits", ...inConversation("guards") },
    { label: "Faults", Icon: Zap, also: "inject seed", ...inConversation("faults") },
    {
      label: "Ask two variants or models",
      Icon: Columns2,
      also: "compare",
      ...inConversation("ask-two"),
    },
    { label: "All findings", Icon: ListChecks, also: "lint", ...sends("findings") },
    analysis.edited.length > 1 && {
      label: "Similarity map",
      Icon: Grid3x3,
      also: "overlap",
      ...sends("similarity"),
    },
    { label: "Connections", Icon: Plug, also: "mcp hosts secrets", ...sends("connections") },
    { label: "Apply to source", Icon: FileDiff, also: "diff patch", ...sends("apply") },
    { label: "Export", Icon: Download, also: "agent zod json", run: () => sendCommand("export") },
    !!undone && { label: `Undo ${undone}`, Icon: Undo2, keys: KEYS.undo, run: state.undo },
    !!redone && { label: `Redo ${redone}`, Icon: Redo2, keys: KEYS.redo, run: state.redo },
  ];
}

function pages({ state }: Context): PaletteEntry[] {
  const below = [...SCREENS, { label: "Call log", path: "/insights/calls" }];
  return [
    ...below.map(({ label, path }) => ({ label, href: `/p/${state.projectId}${path}` })),
    { label: "New project", also: "start example", href: "/start" },
    { label: "Settings", also: "api keys links", href: "/settings" },
  ].map((page) => ({ ...page, Icon: ArrowRight }));
}

function tools({ state, workbenchHref }: Context): PaletteEntry[] {
  return toolRows(state.analysis, activeVariant(state.project).edits).map(({ id, name }) => ({
    id,
    label: name,
    Icon: Wrench,
    href: workbenchHref && `${workbenchHref}?tool=${encodeURIComponent(id)}`,
    run() {
      state.selectTool(id, "describe");
      focusDescription();
    },
  }));
}

/** All that the palette offers, by group. What cannot be done now is left out. */
export function paletteEntries(context: Context): Record<string, PaletteEntry[]> {
  const { state, projects, onShortcuts } = context;
  return {
    Actions: actions(context).filter((entry) => !!entry),
    Pages: pages(context),
    Tools: tools(context),
    Projects: projects
      .filter(({ id }) => id !== state.projectId)
      .map(({ id, name }) => ({ id, label: name, Icon: FolderOpen, href: `/p/${id}` })),
    Preferences: [
      ...THEMES.map(([theme, name]) => ({
        label: `${name} theme`,
        Icon: Contrast,
        run: () => setTheme(theme),
      })),
      {
        label: "Keyboard shortcuts",
        Icon: Keyboard,
        also: "help",
        keys: KEYS.shortcuts,
        run: onShortcuts,
      },
    ],
  };
}
