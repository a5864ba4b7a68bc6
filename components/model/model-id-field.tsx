import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Check } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { queries } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Spinner } from "@/components/ui/spinner";
import { TextField } from "@/components/ui/text-field";
import type { ModelSettings, Provider } from "@/lib/domain/model";
import { suggestedModel } from "@/lib/domain/suggested-models";

type Props = {
  value: ModelSettings;
  onChange: (value: ModelSettings) => void;
  canList: boolean;
  /** Changes when a key does, which is a reason to ask again. */
  keyVersion: number;
};

function emptyText(provider: Provider): string {
  if (provider === "azure") return "The name of your deployment";
  const suggested = suggestedModel(provider);
  return suggested ? `Such as ${suggested}` : "Type an id";
}

/** Any id may be typed; the provider's own list only helps to find one. */
export function ModelIdField({ value, onChange, canList, keyVersion }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  const { provider, baseUrl } = value;
  const listing = useQuery(
    queries.models.list.queryOptions({
      input: { provider, baseUrl, id: "" },
      queryKey: ["models", provider, baseUrl, keyVersion],
      enabled: canList,
    }),
  );
  const { data: all, error } = canList && !listing.isFetching ? listing : {};
  const shown = all?.filter((id) => id.toLowerCase().includes(filter.toLowerCase())) ?? [];

  function type(id: string): void {
    setFilter(id.trim());
    onChange({ ...value, id: id.trim() });
  }

  function moveByArrows(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const id = move && shown[shown.indexOf(value.id) + move];
    if (!id) return;
    event.preventDefault();
    onChange({ ...value, id });
  }

  return (
    <div className="flex flex-col gap-1.5">
      <TextField
        label="Model id"
        code
        placeholder={all?.length ? "Pick one below, or type to filter" : emptyText(provider)}
        value={value.id}
        onChange={type}
        onKeyDown={moveByArrows}
      />
      {listing.isFetching && (
        <p className="flex items-center gap-1.5 text-faint text-xs">
          <Spinner /> Asking for its models…
        </p>
      )}
      {error && (
        <Callout tone="wait" title="No list of models">
          <p className="mb-1.5 text-xs">
            <InlineCode text={error.message} />
          </p>
          <Button size="sm" onClick={() => listing.refetch()}>
            Try again
          </Button>
        </Callout>
      )}
      {all && shown.length === 0 && (
        <p className="text-faint text-xs">
          {all.length > 0
            ? "No listed model matches; the id is sent as typed."
            : "It lists no models."}
        </p>
      )}
      {shown.length > 0 && (
        <ModelList ids={shown} chosen={value.id} onChoose={(id) => onChange({ ...value, id })} />
      )}
    </div>
  );
}

type ListProps = { ids: string[]; chosen: string; onChoose: (id: string) => void };

function ModelList({ ids, chosen, onChoose }: ListProps): ReactNode {
  // The arrow keys in the field move through the list, so it is one tab stop rather than hundreds.
  const stop = ids.includes(chosen) ? chosen : ids[0];
  return (
    <ul aria-label="Models" className="max-h-37 overflow-auto rounded-md border p-0.5">
      {ids.map((id) => (
        <li key={id} ref={id === chosen ? reveal : undefined}>
          <button
            type="button"
            title={id}
            aria-pressed={id === chosen}
            tabIndex={id === stop ? 0 : -1}
            className={clsx(
              "flex h-6.5 w-full items-center justify-between gap-2 rounded px-1.5 font-mono text-xs",
              id === chosen ? "bg-accent-soft text-accent" : "hover:bg-hover",
            )}
            onClick={() => onChoose(id)}
          >
            <span className="truncate">{id}</span>
            {id === chosen && <Check />}
          </button>
        </li>
      ))}
    </ul>
  );
}

function reveal(item: HTMLElement | null): void {
  item?.scrollIntoView({ block: "nearest" });
}
