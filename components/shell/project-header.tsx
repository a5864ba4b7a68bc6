"use client";

import { Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { IconButton } from "@/components/ui/button";
import { CommandsButton } from "./commands/commands-button";
import { Header } from "./header";
import { NavLink } from "./nav-link";
import { ProjectMenu, type ProjectMenuProps } from "./project-menu";
import { SaveStatus } from "./save-status";
import { SCREENS } from "./screens";

function HistoryButton({ direction }: { direction: "undo" | "redo" }): ReactNode {
  const step = useProject(({ history }) => history[direction].at(-1)?.label);
  const go = useProject((state) => state[direction]);
  const verb = direction === "undo" ? "Undo" : "Redo";
  return (
    <IconButton
      label={step ? `${verb} ${step}` : verb}
      disabled={!step}
      className="max-sm:disabled:hidden"
      onClick={go}
    >
      {direction === "undo" ? <Undo2 /> : <Redo2 />}
    </IconButton>
  );
}

export function ProjectHeader(menu: ProjectMenuProps): ReactNode {
  const projectId = useProject((state) => state.projectId);
  return (
    <Header>
      <span aria-hidden className="text-line-strong max-md:hidden">
        /
      </span>
      <div className="flex min-w-0 max-panes:flex-1">
        <ProjectMenu {...menu} />
      </div>
      <nav className="mr-auto flex gap-0.5 max-panes:order-last max-panes:w-full max-panes:overflow-x-auto panes:ml-3">
        {SCREENS.map(({ label, path }) => (
          <NavLink key={path} href={`/p/${projectId}${path}`} nested={path !== ""}>
            {label}
          </NavLink>
        ))}
      </nav>
      <SaveStatus />
      <div className="flex sm:mr-1 sm:border-r sm:pr-2">
        <HistoryButton direction="undo" />
        <HistoryButton direction="redo" />
      </div>
      <CommandsButton projects={menu.projects} />
    </Header>
  );
}
