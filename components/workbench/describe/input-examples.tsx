import { type ReactNode, useState } from "react";
import { withActiveEdits } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { TextareaField } from "@/components/ui/text-field";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { validate } from "@/lib/schema/validate";
import { canonicalJson, isObject, parseJson, stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { ToolRow } from "../tools/tool-rows";
import { Was } from "./was";

/** Returns the first problem, if there is one. Anthropic refuses a request whose example fails the schema. */
function readExamples(text: string, schema: JsonObject): JsonObject[] | string {
  const examples: JsonObject[] = [];
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const example = parseJson(line);
    if (!isObject(example)) return `Line ${at + 1} is not a JSON object.`;
    const [issue] = validate(schema, example);
    if (issue) return `Line ${at + 1}: ${issue.message.replaceAll("`", "")}`;
    examples.push(example);
  }
  return examples;
}

export default function InputExamples({ row, tool }: { row: ToolRow; tool: ToolSpec }): ReactNode {
  const written =
    useProject(({ analysis }) => analysis.tools.find(({ id }) => id === row.id)?.inputExamples) ??
    [];
  const { update } = useProjectActions();
  const [draft, setDraft] = useState<{ text: string; problem?: string }>();
  const edit = row.edits.find(({ kind }) => kind === "examples");

  function commit(): void {
    if (!draft) return;
    const examples = readExamples(draft.text, tool.inputSchema);
    setDraft(typeof examples === "string" ? { ...draft, problem: examples } : undefined);
    if (typeof examples === "string") return;
    const isSame = canonicalJson(examples) === canonicalJson(written);
    const added = isSame ? [] : [{ kind: "examples" as const, toolId: row.id, examples }];
    update(
      (project) =>
        withActiveEdits(project, (edits) => [...edits.filter((one) => one !== edit), ...added]),
      {
        label: `the examples of ${row.name}`,
      },
    );
  }

  return (
    <>
      <TextareaField
        label="Arguments of good calls, one JSON object a line"
        hint="Only Anthropic's models are sent these. For others, put an example in the description."
        error={draft?.problem}
        className="max-h-48 min-h-14 font-mono text-xs"
        readOnly={row.disabled}
        value={
          draft?.text ?? (tool.inputExamples ?? []).map((one) => stringifyJson(one)).join("\n")
        }
        onChange={(text) => setDraft({ text })}
        onBlur={commit}
      />
      {edit && (
        <Was edit={edit} text={plural(written.length, "example")} subject="the input examples" />
      )}
    </>
  );
}
