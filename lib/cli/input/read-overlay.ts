import { basename } from "node:path";
import type { Fault } from "@/lib/domain/fault";
import { checkEditsFitWire } from "@/lib/schema/wire-refusal";
import { findTools } from "@/lib/server/live/edit-tools";
import { createEditor } from "@/lib/server/live/editor";
import { createFaultInjector } from "@/lib/server/live/faults";
import type { CommandOverlay, Layers } from "@/lib/server/live/live-edits";
import type { Middleware } from "@/lib/server/recorder/middleware";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { faultOf } from "../flags/read-flags";
import { readGivenEdits } from "./read-edits";

export type OverlayFlags = { edits?: string; fault?: string[]; seed?: number };

/** The agent's tools are not known before it sends them, so a misspelt name can only be reported then. */
function warnOfUnknownTools(faults: Fault[]): Middleware {
  const unchecked = new Set(faults.flatMap(({ toolId }) => toolId ?? []));
  return (request, next) => {
    const names = unchecked.size > 0 ? findTools(request.body).map(({ spec }) => spec.name) : [];
    for (const name of names.length > 0 ? unchecked : []) {
      unchecked.delete(name);
      if (names.includes(name)) continue;
      console.error(
        `Whetstone: --fault names "${name}", and the agent's first request has no such tool.${didYouMean(name, names)}`,
      );
    }
    return next(request);
  };
}

/** What `--edits` and `--fault` lay over a watched agent's requests. */
export async function readOverlay(flags: OverlayFlags): Promise<CommandOverlay | undefined> {
  const { edits: path, fault: faultTexts = [], seed } = flags;
  if (path === undefined && faultTexts.length === 0) return undefined;
  const overlay: Layers = {};
  const typed = faultTexts.map((text) => `--fault ${text}`);
  if (path !== undefined) {
    const edits = await readGivenEdits(path);
    checkEditsFitWire(edits);
    overlay.editor = createEditor({ variant: basename(path), edits }, (message) =>
      console.error(`Whetstone: ${message}`),
    );
    typed.unshift(`--edits ${path}`);
  }
  const faults = faultTexts.map((text) => faultOf(text));
  if (faults.length > 0) {
    const { agentSide, providerSide } = createFaultInjector(faults, seed);
    overlay.injector = { agentSide: [warnOfUnknownTools(faults), ...agentSide], providerSide };
  }
  return { ...overlay, flags: typed.join(" ") };
}
