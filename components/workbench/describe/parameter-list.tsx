"use client";

import { ChevronDown } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Textarea } from "@/components/ui/input";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { JsonObject } from "@/lib/domain/json";
import { type Parameter, parametersOf } from "@/lib/schema/parameters";
import { asText, stringifyJson } from "@/lib/utils/json";
import type { ToolRow } from "../tools/tool-rows";
import { useDescription } from "./use-description";
import { Was } from "./was";

const ParameterConstraints = lazy(() => import("./parameter-constraints"));

const PAGE = 50;

function ParameterItem({ row, parameter }: { row: ToolRow; parameter: Parameter }): ReactNode {
  const { path, type, required, description, schema } = parameter;
  const { edit, readOnly, write } = useDescription(row, description, path);
  const name = path.join(".");
  const [isOpen, setOpen] = useState(false);
  const constraining = row.edits
    .filter((one) => one.kind === "constrain-parameter")
    .find((one) => stringifyJson(one.path) === stringifyJson(path));
  const presence = required ? "required" : "optional";
  const kind = Array.isArray(schema.enum) ? schema.enum.map(asText).join(" | ") : type;
  return (
    <li className="px-1 pt-2 pb-1">
      <div className="flex items-baseline gap-2 px-1.5 text-xs">
        <code className="wrap-anywhere max-w-2/3 shrink-0 font-medium font-mono">
          <span className="font-normal text-faint">
            {path.slice(0, -1).map((parent) => `${parent}.`)}
          </span>
          {path.at(-1)}
        </code>
        <span title={kind} className="grow truncate font-mono text-tool">
          {kind}
        </span>
        <button
          type="button"
          aria-label={`Rules of ${name}: ${presence}`}
          aria-expanded={isOpen}
          disabled={row.disabled || row.tool?.merged !== undefined}
          className="group -my-1 flex min-h-6 shrink-0 items-center gap-0.5 rounded text-faint enabled:hover:text-ink"
          onClick={() => setOpen(!isOpen)}
        >
          {presence}
          <ChevronDown className="size-3 group-disabled:hidden group-aria-expanded:rotate-180" />
        </button>
      </div>
      <Textarea
        rows={1}
        aria-label={`Description of ${name}`}
        placeholder="Add a description"
        className="mt-0.5 max-h-48 border-transparent px-1.25 py-0.5! text-muted placeholder:italic hover:border-line-strong focus:text-ink"
        value={description}
        readOnly={readOnly}
        onChange={({ target }) => write(target.value)}
      />
      {edit && (
        <div className="flex px-1.5">
          <Was edit={edit} text={edit.was} subject={name} />
        </div>
      )}
      <Suspense>
        {(isOpen || constraining) && (
          <ParameterConstraints toolId={row.id} path={path} edit={constraining} isOpen={isOpen} />
        )}
      </Suspense>
    </li>
  );
}

export function ParameterList({ row, schema }: { row: ToolRow; schema: JsonObject }): ReactNode {
  const parameters = parametersOf(schema);
  if (parameters.length === 0) return <p className="text-faint">It takes none.</p>;
  return (
    <ShowMoreList label="Parameters" firstCount={PAGE}>
      {parameters.map((parameter) => (
        <ParameterItem
          key={stringifyJson([row.id, parameter.path])}
          row={row}
          parameter={parameter}
        />
      ))}
    </ShowMoreList>
  );
}
