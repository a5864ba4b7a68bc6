"use client";

import { type ReactNode, useState } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { useProject } from "@/components/project/store";
import { Callout } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { Select } from "@/components/ui/input";
import type { ToolSpec } from "@/lib/domain/tool";
import { targetOf } from "@/lib/models/providers";
import { describeChange } from "@/lib/schema/targets/conversion-state";
import { convertTools } from "@/lib/schema/targets/convert";
import { TARGET_LABELS, TARGETS, type Target } from "@/lib/schema/targets/target";
import { estimateTokens } from "@/lib/schema/tokens";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { ChangeList } from "./change-list";

const TONES = { error: "failure", warning: "wait", note: "neutral" } as const;

/** What the model sees of a tool: the definition that a target gets, and what the conversion changed or lost. */
export default function WireTab({ tool }: { tool: ToolSpec }): ReactNode {
  const model = useProject((state) => state.project.model);
  const offered = useProject((state) => state.analysis.edited);
  const [chosen, choose] = useState<Target>();
  // The built-in matcher has no API format, so start with the most common one.
  const own = model.provider === "builtin" ? undefined : targetOf(model);
  const target = chosen ?? own ?? "openai";
  const isOffered = offered.some(({ id }) => id === tool.id);
  // Aliases and limits depend on the other tools.
  const { tools, problems } = convertTools(isOffered ? offered : [tool], target);
  const converted = tools.find(({ toolId }) => toolId === tool.id);
  const said = converted?.changes.map(describeChange) ?? [];
  const relevant = problems.filter(
    (problem) => (problem.tool ?? tool.id) === tool.id && !said.includes(problem.message),
  );

  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-3">
        <h2 className="wrap-anywhere font-mono font-semibold text-lg leading-8">{tool.name}</h2>
        {converted && (
          <CopyButton size="sm" text={() => stringifyJson(converted.definition, 2)}>
            Copy
          </CopyButton>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Select
          aria-label="Target"
          value={target}
          onChange={(event) => choose(event.target.value as Target)}
          options={TARGETS.map((each) => [
            each,
            TARGET_LABELS[each] + (each === own ? " (your model)" : ""),
          ])}
        />
        {converted && (
          <p className="text-muted text-xs tabular-nums">
            An estimated {plural(estimateTokens(converted.definition), "token")} a request
          </p>
        )}
      </div>
      {!isOffered && <Callout>This tool is off, so no model gets it.</Callout>}
      {relevant.map(({ tool: subject, severity, message }) => (
        <Callout
          key={message}
          tone={TONES[severity]}
          title={
            subject && severity === "error" && `${TARGET_LABELS[target]} cannot take this tool`
          }
          message={message}
        />
      ))}
      {converted && (
        <>
          <ChangeList changes={converted.changes} />
          <CodeBlock label="Definition" value={converted.definition} />
        </>
      )}
    </div>
  );
}
