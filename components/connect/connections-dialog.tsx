"use client";

import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Dialog } from "@/components/ui/dialog";
import { AddServer } from "./add-server";
import { HostList } from "./host-list";
import { ServerCard } from "./server-card";

export default function ConnectionsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const sources = useProject(({ project }) => project.sources);
  return (
    <Dialog
      title="Connections"
      description="The servers and hosts that this project's tools can access. While one is off, a mock answers in its place."
      onClose={onClose}
    >
      <div className="flex flex-col gap-2.5">
        <h3 className="mt-1 font-medium">MCP servers</h3>
        {sources.map(
          ({ id, server }) => server && <ServerCard key={id} sourceId={id} server={server} />,
        )}
        <AddServer />
        <hr className="my-1.5" />
        <div>
          <h3 className="font-medium">Allowed hosts</h3>
          <p className="text-muted text-xs">For HTTP tools, and for code that calls fetch.</p>
        </div>
        <HostList />
      </div>
    </Dialog>
  );
}
