import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import type { KeyEntry } from "@/lib/domain/network-access";

export function KeySource({ entry }: { entry: KeyEntry }): ReactNode {
  return (
    <span className="flex min-w-0 items-center gap-1.5 text-muted text-xs">
      <KeyRound className="text-success" />
      <span className="wrap-anywhere">
        {entry.variable ? (
          <>
            Key from <code>{entry.variable}</code>
          </>
        ) : (
          "Key saved"
        )}
      </span>
    </span>
  );
}
