import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";

export function ShortlistOffer(): ReactNode {
  const shortlist = useProject((state) => state.project.guards.shortlist);
  const update = useProject((state) => state.update);

  function turnOn(): void {
    update(
      (project) => ({
        ...project,
        guards: { ...project.guards, shortlist: { ...shortlist, on: true } },
      }),
      { label: "turning on the shortlist" },
    );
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
