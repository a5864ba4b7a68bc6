import { createHash } from "node:crypto";
import type { Case } from "@/lib/domain/case";
import type { CaseUsage } from "@/lib/domain/optimization";
import { wordsOf } from "@/lib/similarity/words";
import { plural } from "@/lib/utils/phrases";

/** By the question's words, since ids change when cases are imported again. */
export function fingerprintsOf(cases: Case[]): string[] {
  return cases.map(({ prompt }) =>
    createHash("sha256").update(wordsOf(prompt).join(" ")).digest("base64url").slice(0, 11),
  );
}

/** What earlier optimizations have done with these held-out cases, if anything. */
export function reuseWarning(heldOut: Case[], earlier: CaseUsage[]): string | undefined {
  const fingerprints = fingerprintsOf(heldOut);
  function share(use: keyof CaseUsage): string | undefined {
    const used = new Set(earlier.flatMap((exposure) => exposure[use]));
    const count = fingerprints.filter((each) => used.has(each)).length;
    return count > 0 ? `${count} of the ${plural(heldOut.length, "held-out case")}` : undefined;
  }
  const [judged, searched] = [share("judged"), share("searched")];
  const uses = [
    judged && `${judged} gave an earlier verdict`,
    searched && `${searched} helped an earlier optimization to write or choose its changes`,
  ].filter(Boolean);
  if (uses.length === 0) return undefined;
  return `Not a fresh test: ${uses.join(", and ")}. Each further try makes a lucky verdict likelier, so confirm it on new cases.`;
}
