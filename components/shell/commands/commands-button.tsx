"use client";

import { Search } from "lucide-react";
import { lazy, type ReactNode, Suspense, startTransition, useState } from "react";
import { KEYS } from "@/components/keyboard/keys";
import { useShortcut } from "@/components/keyboard/use-shortcut";
import { useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import type { ProjectMenuProps } from "../project-menu";

const Palette = lazy(() => import("./palette"));
const ShortcutSheet = lazy(() => import("./shortcut-sheet"));

/** Opens the palette, and listens for the keys that work on every page of a project. */
export function CommandsButton({ projects }: Pick<ProjectMenuProps, "projects">): ReactNode {
  const { undo, redo, saveNow } = useProjectActions();
  const [shown, setShown] = useState<"palette" | "shortcuts">();
  // As a transition, it shows the moment it has loaded. After a fallback, React would wait.
  const show = (next: typeof shown): void => startTransition(() => setShown(next));
  const close = (): void => setShown(undefined);

  useShortcut(KEYS.palette, shown ? "anywhere" : "page", () =>
    show(shown === "palette" ? undefined : "palette"),
  );
  useShortcut(KEYS.shortcuts, "outside-text", () => show("shortcuts"));
  useShortcut(KEYS.undo, "outside-text", undo);
  useShortcut(KEYS.redo, "outside-text", redo);
  useShortcut(KEYS.redoToo, "outside-text", redo);
  useShortcut(KEYS.save, "anywhere", saveNow);

  return (
    <>
      <Button
        variant="ghost"
        title="Commands"
        className="font-normal max-lg:px-1.75!"
        onClick={() => show("palette")}
      >
        <Search />
        <span className="sr-only">Commands</span>
        <span className="contents max-lg:hidden">
          <Kbd>{KEYS.palette}</Kbd>
        </span>
      </Button>
      <Suspense>
        {shown === "palette" && (
          <Palette projects={projects} onShortcuts={() => show("shortcuts")} onClose={close} />
        )}
        {shown === "shortcuts" && <ShortcutSheet onClose={close} />}
      </Suspense>
    </>
  );
}
