import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { withGuard } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";

export function ShortlistOffer(): ReactNode {
  const shortlist = useProject((state) => state.project.guards.shortlist);
  const { update } = useProjectActions();

  function turnOn(): void {
    const step = { label: "turning on the shortlist" };
    update((project) => withGuard(project, "shortlist", { on: true }), step);
  }

  return (
    <div role="status" className="pr-2.5 pb-2.5 pl-8 text-muted text-xs">
      {shortlist.on ? (
        `The shortlist is on: it sends the ${shortlist.tools} most relevant.`
      ) : (
        <Button size="sm" onClick={turnOn}>
          <Wrench className="text-accent" />
          Turn on the shortlist
        </Button>
      )}
    </div>
  );
}
