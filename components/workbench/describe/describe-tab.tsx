"use client";

import { CircleCheck } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { placeLabel } from "@/components/editor/place-label";
import { useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { howToRun } from "@/lib/domain/handler-choice";
import type { ToolSpec } from "@/lib/domain/tool";
import { plural } from "@/lib/utils/phrases";
import { ConflictList } from "../findings/conflict-list";
import { FindingList } from "../findings/finding-list";
import { RulesOff } from "../findings/rules-off";
import type { ToolRow } from "../tools/tool-rows";
import { DescriptionBox } from "./description-box";
import { ParameterList } from "./parameter-list";
import { ToolHeading } from "./tool-heading";

const InputExamples = lazy(() => import("./input-examples"));
const ProviderFields = lazy(() => import("./provider-fields"));

/** What is set shows while the rest is folded. */
function foldedSummary({ inputExamples, strict, deferLoading, cacheControl }: ToolSpec): string {
  const set = [
    inputExamples?.length && plural(inputExamples.length, "example"),
    strict && "strict",
    deferLoading && "deferred",
    cacheControl && "cache mark",
  ].filter(Boolean);
  return `Schema, examples and options${set.length > 0 ? ` (${set.join(", ")})` : ""}`;
}

export function ToolProblems({ row }: { row: ToolRow }): ReactNode {
  const { reveal } = useProjectActions();
  return row.problems.map(({ severity, message, place }) => (
    <Callout
      key={message}
      tone={severity === "error" ? "failure" : "wait"}
      action={
        <Button size="sm" onClick={() => reveal(place)}>
          Go to {placeLabel(place)}
        </Button>
      }
      message={message}
    />
  ));
}

export function DescribeTab({ row, tool }: { row: ToolRow; tool: ToolSpec }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <ToolHeading row={row} />
      {tool.mockReason && (
        <Callout
          title="A mock answers instead of its handler"
          message={`${tool.mockReason} ${howToRun(tool)}`}
        />
      )}
      {row.held && (
        <Callout tone="wait">Its source has an error, so this is how it last loaded.</Callout>
      )}
      <ToolProblems row={row} />
      <DescriptionBox row={row} text={tool.description} />
      <ConflictList toolId={row.id} />
      <section>
        <h3 className="eyebrow mb-1.5">Parameters</h3>
        <ParameterList row={row} schema={tool.inputSchema} />
      </section>
      {!row.disabled && !row.held && (
        <section id="findings">
          <h3 className="eyebrow mb-1.5">Findings</h3>
          {row.findings.length > 0 ? (
            <FindingList label="Findings" findings={row.findings} toolId={row.id} />
          ) : (
            <p className="flex items-center gap-1.5 text-muted">
              <CircleCheck className="text-success" /> Nothing to flag.
            </p>
          )}
        </section>
      )}
      <div className="flex flex-col gap-1">
        <RulesOff toolId={row.id} />
        <Disclosure summary={foldedSummary(tool)}>
          <div className="flex flex-col gap-3">
            <CodeBlock label="JSON Schema" value={tool.inputSchema} className="max-h-80" />
            <InputExamples key={row.id} row={row} tool={tool} />
            <ProviderFields row={row} tool={tool} />
          </div>
        </Disclosure>
      </div>
    </div>
  );
}
