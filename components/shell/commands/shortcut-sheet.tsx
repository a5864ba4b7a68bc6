import type { ReactNode } from "react";
import { KEYS } from "@/components/keyboard/keys";
import { Dialog } from "@/components/ui/dialog";
import { useKeyNames } from "@/components/ui/kbd";

/** By where they work. Keys that are not in `KEYS` are those of a standard control. */
const SHEET: Record<string, [action: string, ...keys: string[]][]> = {
  "On every page of a project": [
    ["Open the command palette", KEYS.palette],
    ["Show these shortcuts", KEYS.shortcuts],
    ["Undo a change to the project", KEYS.undo],
    ["Redo it", KEYS.redo, KEYS.redoToo],
    ["Save now", KEYS.save],
  ],
  "In the workbench": [
    ["Ask the last question again, or run the tool in its form", KEYS.run],
    ["Run the cases", KEYS.runCases],
    ["Start a new line in a question", "Shift Enter"],
  ],
  "In lists and on the timeline": [
    ["Select a row", "↑", "↓", "Home", "End"],
    ["Edit the selected tool's description", "Enter"],
    ["Switch tabs, or move a panel's border", "←", "→"],
    ["Close the inspector", "Esc"],
  ],
  "In the source": [
    ["Find and replace", "Mod F"],
    ["Leave the editor", "Esc, then Tab"],
  ],
};

export default function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const named = useKeyNames();
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls on a short screen, so the keyboard must reach it */}
      <div tabIndex={0} className="flex flex-col gap-4">
        {Object.entries(SHEET).map(([place, rows]) => (
          <section key={place}>
            <h3 className="eyebrow border-b pb-1">{place}</h3>
            <dl>
              {rows.map(([action, ...keys]) => (
                <div key={action} className="flex items-baseline justify-between gap-4 pt-1.5">
                  <dt>{action}</dt>
                  <dd className="flex shrink-0 gap-1">
                    {keys.map((each) => (
                      <kbd key={each} className="rounded border bg-canvas px-1.5 font-sans text-xs">
                        {named(each)}
                      </kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
