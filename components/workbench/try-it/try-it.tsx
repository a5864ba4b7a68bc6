"use client";

import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { readObject } from "@/components/code/read-object";
import { KEYS, keysOf } from "@/components/keyboard/keys";
import { useProject } from "@/components/project/store";
import { useKept } from "@/components/project/use-kept";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Form } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { Spinner } from "@/components/ui/spinner";
import type { ToolTrial } from "@/lib/domain/analysis";
import type { ToolSpec } from "@/lib/domain/tool";
import { stringifyJson } from "@/lib/utils/json";
import { ArgumentsForm } from "./arguments-form";
import { TrialResult } from "./trial-result";

const MODES = [
  { value: "form", label: "Form" },
  { value: "json", label: "JSON" },
] as const;

export function TryIt({ tool }: { tool: ToolSpec }): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const [mode, setMode] = useKept<"form" | "json">(`arguments mode ${tool.id}`, "form");
  const [text, setText] = useKept(`arguments ${tool.id}`, "{}");
  const { run, busy, error } = useSavedOperation();
  const [trial, setTrial] = useState<ToolTrial>();
  const [syntaxError, setSyntaxError] = useState<string>();
  const parsed = readObject(text.trim() || "{}");

  const failure = syntaxError ?? error;

  async function submit(): Promise<void> {
    setSyntaxError(parsed.ok ? undefined : parsed.error);
    if (!parsed.ok) return;
    setTrial(
      await run(() => api.tools.try({ projectId, toolId: tool.id, arguments: parsed.value })),
    );
  }

  return (
    <Form
      aria-label="Try it"
      className="flex flex-col gap-3"
      onSubmit={submit}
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
          onChange={(chosen) => (parsed.ok ? setMode(chosen) : setSyntaxError(parsed.error))}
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
          code
          aria-label="Arguments"
          className="max-h-96 min-h-24"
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
      {failure ? <Callout tone="failure">{failure}</Callout> : trial && <TrialResult {...trial} />}
    </Form>
  );
}
