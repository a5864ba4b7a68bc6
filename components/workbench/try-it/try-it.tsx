"use client";

import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "@/components/api/request";
import { readObject } from "@/components/code/read-object";
import { KEYS, keysOf } from "@/components/keyboard/keys";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Textarea } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { Spinner } from "@/components/ui/spinner";
import type { ToolTrial } from "@/lib/domain/analysis";
import type { ToolSpec } from "@/lib/domain/tool";
import { stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";
import { ArgumentsForm } from "./arguments-form";
import { TrialResult } from "./trial-result";

const MODES = [
  { value: "form", label: "Form" },
  { value: "json", label: "JSON" },
] as const;

export function TryIt({ tool }: { tool: ToolSpec }): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const saveNow = useProject((state) => state.saveNow);
  const [mode, setMode] = useState<"form" | "json">("form");
  const [text, setText] = useState("{}");
  const [busy, setBusy] = useState(false);
  const [result, setResult] = useState<Result<ToolTrial>>();
  const parsed = readObject(text.trim() || "{}");

  async function trial(): Promise<Result<ToolTrial>> {
    if (!parsed.ok) return parsed;
    if (!(await saveNow())) return { ok: false, error: "The project must be saved first." };
    return request("/api/try-tool", {
      body: { projectId, toolId: tool.id, arguments: parsed.value },
    });
  }

  return (
    <form
      aria-label="Try it"
      className="flex flex-col gap-3"
      onSubmit={async (event) => {
        event.preventDefault();
        setBusy(true);
        setResult(await trial());
        setBusy(false);
      }}
      onKeyDown={(event) => {
        if (keysOf(event) !== KEYS.run) return;
        event.preventDefault();
        if (!busy) event.currentTarget.requestSubmit();
      }}
    >
      <div className="flex h-8 items-center justify-between gap-3">
        <h2 className="truncate font-mono font-semibold text-lg">{tool.name}</h2>
        <Segmented
          label="Arguments as"
          className="shrink-0"
          options={MODES}
          value={mode}
          onChange={(chosen) => (parsed.ok ? setMode(chosen) : setResult(parsed))}
        />
      </div>
      {mode === "form" && parsed.ok ? (
        <ArgumentsForm
          schema={tool.inputSchema}
          values={parsed.value}
          onChange={(values) => setText(stringifyJson(values, 2))}
        />
      ) : (
        <Textarea
          aria-label="Arguments"
          spellCheck={false}
          className="max-h-96 min-h-24 font-mono text-xs"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      )}
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" disabled={busy}>
          {busy ? <Spinner label="Running" /> : <Play />} Run tool
        </Button>
        <p className="text-faint text-xs">Validates and runs it, with no model.</p>
      </div>
      {result &&
        (result.ok ? (
          <TrialResult {...result.value} />
        ) : (
          <Callout tone="failure">{result.error}</Callout>
        ))}
    </form>
  );
}
