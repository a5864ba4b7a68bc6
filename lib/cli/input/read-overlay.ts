import { basename } from "node:path";
import { createEditor, refuseMerges } from "@/lib/server/live/editor";
import { createFaultInjector } from "@/lib/server/live/faults";
import type { CommandOverlay, Layers } from "@/lib/server/live/live-edits";
import { faultOf } from "../flags/read-flags";
import { readGivenEdits } from "./read-edits";

export type OverlayFlags = { edits?: string; fault?: string[]; seed?: number };

/** What `--edits` and `--fault` lay over a watched agent's requests. */
export async function readOverlay(flags: OverlayFlags): Promise<CommandOverlay | undefined> {
  const { edits: path, fault: faultTexts = [], seed } = flags;
  if (path === undefined && faultTexts.length === 0) return undefined;
  const overlay: Layers = {};
  const typed = faultTexts.map((text) => `--fault ${text}`);
  if (path !== undefined) {
    const edits = await readGivenEdits(path);
    refuseMerges(edits);
    overlay.editor = createEditor({ variant: basename(path), edits }, (message) =>
      console.error(`Whetstone: ${message}`),
    );
    typed.unshift(`--edits ${path}`);
  }
  const faults = faultTexts.map((text) => faultOf(text));
  if (faults.length > 0) overlay.injector = createFaultInjector(faults, seed);
  return { ...overlay, flags: typed.join(" ") };
}
