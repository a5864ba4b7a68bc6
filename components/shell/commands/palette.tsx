import clsx from "clsx";
import { Command, defaultFilter } from "cmdk";
import { Search, X } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState, useTransition } from "react";
import { useProject } from "@/components/project/store";
import { IconButton } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { Spinner } from "@/components/ui/spinner";
import type { ProjectSummary } from "@/lib/domain/project";
import { type PaletteEntry, paletteEntries } from "./entries";

const MOST_IN_GROUP = 30;
/** Below this score, the letters typed are merely scattered through the words. */
const LEAST_SCORE = 0.1;

/** The best group comes first, and its best entry first in it. With no search, the order stays. */
function matching(
  groups: Record<string, PaletteEntry[]>,
  search: string,
): [string, PaletteEntry[]][] {
  return Object.entries(groups)
    .map(([group, entries]) => ({
      group,
      found: entries
        .map((entry) => ({
          entry,
          score: search ? defaultFilter(entry.label, search, entry.also?.split(" ")) : 1,
        }))
        .filter(({ score }) => score >= LEAST_SCORE)
        .sort((a, b) => b.score - a.score)
        .slice(0, MOST_IN_GROUP),
    }))
    .filter(({ found }) => found.length > 0)
    .sort((a, b) => (b.found[0]?.score ?? 0) - (a.found[0]?.score ?? 0))
    .map(({ group, found }) => [group, found.map(({ entry }) => entry)]);
}

type Props = { projects: ProjectSummary[]; onShortcuts: () => void; onClose: () => void };

export default function Palette({ projects, onShortcuts, onClose }: Props): ReactNode {
  const router = useRouter();
  const state = useProject((all) => all);
  const home = `/p/${state.projectId}`;
  const path = usePathname();
  const workbenchHref = path === home ? undefined : home;
  const [search, setSearch] = useState("");
  const [leaving, leave] = useTransition();
  const entries = useMemo(
    () => paletteEntries({ state, projects, workbenchHref, onShortcuts }),
    [state, projects, workbenchHref, onShortcuts],
  );
  const groups = matching(entries, search.trim());

  function choose({ run, href }: PaletteEntry): void {
    if (href) {
      // It stays open, and busy, until the page has loaded.
      leave(() => {
        router.push(href);
        onClose();
      });
    } else onClose();
    run?.();
  }

  return (
    <Modal aria-label="Commands" closedby="any" className="w-140" onClose={onClose}>
      <Command
        label="Search actions, pages, tools and projects"
        loop
        shouldFilter={false}
        vimBindings={false}
        className="flex min-h-0 flex-col outline-none"
      >
        <div className="flex shrink-0 items-center gap-2 border-b pr-2.5 pl-3.5 text-muted">
          {leaving ? <Spinner /> : <Search />}
          <Command.Input
            data-autofocus
            placeholder="Search actions, pages, tools and projects"
            value={search}
            onValueChange={setSearch}
            className="h-11 min-w-0 grow text-base text-ink outline-none placeholder:text-faint"
          />
          <IconButton
            label="Close"
            size="sm"
            onClick={onClose}
            onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}
          >
            <X />
          </IconButton>
        </div>
        <Command.List
          hidden={groups.length === 0}
          className="max-h-100 min-h-0 scroll-pt-8 scroll-pb-1.5 overflow-y-auto p-1.5"
        >
          {groups.map(([group, found]) => (
            <Command.Group
              key={group}
              value={group}
              heading={<div className="px-2 pt-1.5 pb-1 text-faint text-xs">{group}</div>}
            >
              {found.map((entry) => (
                <Command.Item
                  key={entry.id ?? entry.label}
                  value={`${group} ${entry.id ?? entry.label}`}
                  onSelect={() => choose(entry)}
                  className="flex h-8 pointer-coarse:h-10 cursor-pointer items-center gap-2 rounded-md px-2 text-muted aria-selected:bg-accent-soft"
                >
                  <entry.Icon />
                  <span
                    className={clsx(
                      "grow truncate text-ink",
                      group === "Tools" && "font-mono text-xs",
                    )}
                  >
                    {entry.label}
                  </span>
                  {entry.keys && <Kbd>{entry.keys}</Kbd>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <p role="status" className="px-4 py-6 text-center text-muted empty:hidden">
          {groups.length === 0 && "No action, page, tool or project has that name."}
        </p>
      </Command>
    </Modal>
  );
}
