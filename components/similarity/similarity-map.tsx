"use client";

import { Grid3x3 } from "lucide-react";
import { type ReactNode, useMemo, useReducer, useState } from "react";
import { FixButtons } from "@/components/fixes/fix-buttons";
import { useProject, useProjectActions } from "@/components/project/store";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { pairFixes, takenNames } from "@/lib/lint/fixes/pair-fixes";
import { type ConfusablePair, confusablePairs, createComparer } from "@/lib/similarity/confusable";
import { EmbeddingBar } from "./embedding-bar";
import { neighbourhood } from "./neighbourhood";
import { PairDetail } from "./pair-detail";
import { PairList } from "./pair-list";
import { ScoreGrid } from "./score-grid";
import { useEmbeddings } from "./use-embeddings";

const LISTED_FROM = 0.1;

export default function SimilarityMap({ onClose }: { onClose: () => void }): ReactNode {
  const tools = useProject((state) => state.analysis.edited);
  const { selectTool, addEdits } = useProjectActions();
  const byId = useMemo(() => new Map(tools.map((tool) => [tool.id, tool])), [tools]);
  const [version, askAgain] = useReducer((count: number) => count + 1, 0);
  const { meanings, ...embedding } = useEmbeddings(tools, version);
  const pairs = useMemo(
    () => confusablePairs(tools, { from: LISTED_FROM, embeddings: meanings }),
    [tools, meanings],
  );
  const compare = useMemo(() => createComparer(tools, meanings), [tools, meanings]);
  // A pair picked from the list moves the grid to its neighbours; one picked in the grid does not.
  const [centre = pairs[0], setCentre] = useState<ConfusablePair>();
  const [chosen = centre, setPicked] = useState<ConfusablePair>();
  const picked = chosen && compare(chosen.a, chosen.b);
  const [a, b] = [byId.get(picked?.a ?? ""), byId.get(picked?.b ?? "")];
  const analyzing = useProject((state) => state.analyzing);
  const shown = useMemo(
    () => (centre ? neighbourhood(tools, centre, compare) : []),
    [tools, centre, compare],
  );

  function edit(id: string): void {
    selectTool(id, "describe");
    onClose();
  }

  return (
    <Dialog
      title="Similarity map"
      description={`How likely each pair is to be mixed up, from 0 to 100, by the ${meanings ? "wording and meaning" : "wording"} that it shares. It is a hint: many look-alikes are never confused.`}
      size={picked ? "xl" : "md"}
      onClose={onClose}
    >
      <EmbeddingBar isOn={meanings !== undefined} {...embedding} onReady={askAgain} />
      {picked ? (
        <div className="grid gap-4 lg:grid-cols-[22rem_minmax(0,1fr)]">
          <PairList
            pairs={pairs}
            tools={byId}
            picked={picked}
            onPick={(pair) => {
              setCentre(pair);
              setPicked(undefined);
            }}
          />
          <div className="flex min-w-0 flex-col gap-4">
            <PairDetail pair={picked} tools={byId} onEdit={edit} />
            {a && b && (
              <FixButtons
                fixes={pairFixes(a, b, takenNames(tools))}
                disabled={analyzing}
                onApply={({ edits }) => {
                  addEdits(edits, { label: "the fix" });
                  // The pair may be gone.
                  setCentre(undefined);
                  setPicked(undefined);
                }}
              />
            )}
            <ScoreGrid
              tools={shown}
              total={tools.length}
              compare={compare}
              picked={picked}
              onPick={setPicked}
              onEdit={edit}
            />
          </div>
        </div>
      ) : (
        <EmptyState icon={<Grid3x3 />} title="No two tools read alike">
          They share almost no words. Look again when you add a tool.
        </EmptyState>
      )}
    </Dialog>
  );
}
