import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { InlineCode } from "@/components/ui/inline-code";
import type { SchemaChange } from "@/lib/schema/targets/conversion-state";
import { isFieldChange } from "@/lib/schema/targets/options";

const MAX_PATHS = 12;

/** What a conversion lost, then what it rewrote. Parameters with the same change share a row. */
export function ChangeList({ changes }: { changes: SchemaChange[] }): ReactNode {
  if (changes.length === 0) return <p className="text-muted">Nothing is rewritten or lost.</p>;
  const rows = new Map<string, { kind: SchemaChange["kind"]; paths: string[] }>();
  for (const { kind, path, message } of changes.toSorted((a, b) => a.kind.localeCompare(b.kind))) {
    const row = rows.get(message) ?? { kind, paths: [] };
    if (path !== "") row.paths.push(path);
    rows.set(message, row);
  }
  return (
    <div className="flex flex-col gap-1.5">
      <ul aria-label="Changes" className="divide-y rounded-md border">
        {[...rows].map(([message, { kind, paths }]) => (
          <li key={message} className="flex items-baseline gap-2 px-2.5 py-1.5">
            <Badge tone={kind === "lost" ? "wait" : "neutral"} className="w-16 justify-center">
              {kind}
            </Badge>
            <div className="wrap-anywhere min-w-0">
              {paths.length > 0 && (
                <p className="font-mono text-xs">
                  {paths.slice(0, MAX_PATHS).join(", ")}
                  {paths.length > MAX_PATHS && ` and ${paths.length - MAX_PATHS} more`}
                </p>
              )}
              <p className="text-muted">
                <InlineCode text={message} />
              </p>
            </div>
          </li>
        ))}
      </ul>
      {changes.some((change) => change.kind === "lost" && !isFieldChange(change)) && (
        <p className="text-faint text-xs">
          Calls are still checked against the whole schema. To show the model a lost limit, say it
          in the parameter’s description.
        </p>
      )}
    </div>
  );
}
