import type { ReactNode } from "react";
import { EmbeddingFields } from "@/components/model/embedding-fields";
import { withGuard } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";

type Props = { isOn: boolean; loading: boolean; error?: string; onReady: () => void };

/** Says what the scores are based on, and picks the embedding model, which the shortlist also uses. */
export function EmbeddingBar({ isOn, loading, error, onReady }: Props): ReactNode {
  const shortlist = useProject((state) => state.project.guards.shortlist);
  const held = useProject((state) => state.project.heldEmbeddings);
  const { update } = useProjectActions();

  function choose(embeddings: string | undefined): void {
    update((project) =>
      withGuard({ ...project, heldEmbeddings: undefined }, "shortlist", { embeddings }),
    );
  }

  const basis = isOn ? "By words and by meaning" : "By words alone. Compare by meaning too";

  return (
    <div className="mb-3 flex flex-col gap-2">
      <Disclosure summary={loading ? "Comparing by meaning…" : basis}>
        <div className="max-w-96">
          <EmbeddingFields value={shortlist.embeddings} onChange={choose} onReady={onReady} />
        </div>
      </Disclosure>
      {held && (
        <Callout
          tone="wait"
          action={
            <Button size="sm" onClick={() => choose(held)}>
              Use it
            </Button>
          }
        >
          This project came with the embedding model <code>{held}</code>. Nothing is sent there
          until you use it.
        </Callout>
      )}
      {error && <Callout tone="wait">{error}</Callout>}
    </div>
  );
}
