import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { descriptionAt } from "@/lib/schema/edits";
import { stringifyJson } from "@/lib/utils/json";

/** A sentence for a parameter's description, or for the tool's own if the path is empty. */
type Addition = { path: string[]; sentence: string };

export function addToDescriptions(tool: ToolSpec, additions: Addition[]): Edit[] {
  const edits = new Map<string, Extract<Edit, { was: string }>>();
  for (const { path, sentence } of additions) {
    const was = descriptionAt(tool, path) ?? "";
    const key = stringifyJson(path);
    const text = `${withFullStop(edits.get(key)?.text ?? was)} ${withFullStop(sentence)}`.trim();
    const change = { toolId: tool.id, was, text };
    edits.set(
      key,
      path.length === 0
        ? { kind: "describe", ...change }
        : { kind: "describe-parameter", path, ...change },
    );
  }
  return [...edits.values()];
}

function withFullStop(text: string): string {
  return text.trim().replace(/[^.!?]$/, "$&.");
}
