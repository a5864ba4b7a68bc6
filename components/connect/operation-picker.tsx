"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Disclosure } from "@/components/ui/disclosure";
import { InlineCode } from "@/components/ui/inline-code";
import { Input } from "@/components/ui/input";
import { Spinner } from "@/components/ui/spinner";
import { TextField } from "@/components/ui/text-field";
import type { OpenApiOperation, OpenApiSummary } from "@/lib/domain/network-access";
import { originIn } from "@/lib/domain/origins";
import { inUrl } from "@/lib/domain/secrets/credentials";
import type { SourceFile } from "@/lib/domain/source";
import { toolListOf } from "@/lib/schema/api-tool-list";
import { plural } from "@/lib/utils/phrases";

/** Up to this many, all are picked to begin with. */
const FEW = 30;
const SHOWN = 200;

export type Picked = { file: SourceFile; allowed?: string };
type OnPick = (picked: Picked | undefined) => void;

const pathOf = ({ handler }: OpenApiOperation): string => handler.url.replace(/\?.*/, "");

const holdsToken = (url: string): boolean => inUrl(url, () => "", { hasIds: true }) !== url;

function Operations({ document, onPick }: { document: OpenApiSummary; onPick: OnPick }): ReactNode {
  const { title, operations, warnings } = document;
  const [picked, setPicked] = useState(() => new Set(operations.length <= FEW ? operations : []));
  const [baseUrl, setBaseUrl] = useState(document.baseUrl);
  const [allowedOrigin, setAllowedOrigin] = useState<string>();
  const [filter, setFilter] = useState("");
  const { run, error: failure } = useOperation();
  const origin = originIn(baseUrl);
  const allowed = origin === allowedOrigin ? origin : undefined;
  const words = filter.toLowerCase().split(/\s+/);
  const matching = operations.filter((each) => {
    const text =
      `${each.handler.method} ${pathOf(each)} ${each.name} ${each.description}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });

  const report = useEffectEvent(onPick);
  useEffect(() => {
    const chosen = operations.filter((each) => picked.has(each));
    const isReady = chosen.length > 0 && originIn(baseUrl) && !holdsToken(baseUrl);
    report(isReady ? { file: toolListOf({ title, baseUrl }, chosen), allowed } : undefined);
    return () => report(undefined);
  }, [title, operations, picked, baseUrl, allowed]);

  /** The address becomes part of a source file, so any token must be taken out of it first. */
  async function storeToken(): Promise<void> {
    const handler = { kind: "http", method: "GET", url: baseUrl, headers: {} } as const;
    setBaseUrl((await api.connections.checkHandler(handler)).url);
  }

  function pick(some: OpenApiOperation[], on: boolean): void {
    const changed = new Set(some);
    setPicked(new Set(operations.filter((each) => (changed.has(each) ? on : picked.has(each)))));
  }

  return (
    <section aria-label="Operations" className="mt-3 flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Checkbox
          className="pl-2.75 font-medium"
          label={`${picked.size} of ${plural(operations.length, "operation")} in ${title}`}
          checked={matching.length > 0 && matching.every((each) => picked.has(each))}
          onChange={(on) => pick(matching, on)}
        />
        <Input
          type="search"
          aria-label="Filter operations"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      </div>
      <ul className="max-h-56 divide-y overflow-auto rounded-md border text-xs">
        {matching.slice(0, SHOWN).map((each) => (
          <li key={each.name}>
            <Checkbox
              className="h-8 w-full px-2.5 hover:bg-hover"
              checked={picked.has(each)}
              onChange={(on) => pick([each], on)}
              label={
                <>
                  <span className="w-12 shrink-0 font-mono text-muted">{each.handler.method}</span>
                  <span className="max-w-2/3 shrink-0 truncate font-mono">{pathOf(each)}</span>
                  <span className="truncate text-faint">
                    {each.description.slice(0, 120) || each.name}
                  </span>
                </>
              }
            />
          </li>
        ))}
        {(matching.length === 0 || matching.length > SHOWN) && (
          <li className="px-2.5 py-2 text-faint">
            {matching.length === 0
              ? "No operation matches the filter."
              : `${matching.length - SHOWN} more. Filter to find them.`}
          </li>
        )}
      </ul>
      {warnings.length > 0 && (
        <Disclosure summary={`${plural(warnings.length, "part")} left out`}>
          {warnings.slice(0, SHOWN).map((warning) => (
            <p key={warning} className="wrap-anywhere text-muted text-xs">
              <InlineCode text={warning} />
            </p>
          ))}
        </Disclosure>
      )}
      <TextField
        label="The API's address"
        error={
          origin
            ? holdsToken(baseUrl) &&
              (failure ?? "It holds a token, which must not be saved in the project.")
            : "Give the full address, with http:// or https://."
        }
        code
        value={baseUrl}
        onChange={setBaseUrl}
      />
      {origin && holdsToken(baseUrl) && (
        <Button size="sm" className="self-start" onClick={() => run(storeToken)}>
          Move it to the secret store
        </Button>
      )}
      <Checkbox
        label="Allow real requests to it. Until then, mocks answer."
        checked={allowed !== undefined}
        onChange={(on) => setAllowedOrigin(on ? origin : undefined)}
      />
    </section>
  );
}

/** Makes a list of HTTP tools from the operations that the user picks in an OpenAPI document. */
export function OperationPicker({ file, onPick }: { file: SourceFile; onPick: OnPick }): ReactNode {
  const { data, error } = useQuery(queries.connections.readApi.queryOptions({ input: file }));
  if (data) return <Operations document={data} onPick={onPick} />;
  if (!error) return <Spinner label="Reading the document" className="mx-auto my-6 text-faint" />;
  return <ErrorCallout error={error} className="mt-2" />;
}
