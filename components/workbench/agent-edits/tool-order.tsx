import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { useProject } from "@/components/project/store";
import { IconButton } from "@/components/ui/button";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { EditOf } from "@/lib/domain/edit";
import { originalIdsOf } from "@/lib/domain/tool-ids";

type Props = { onChange: (edit: EditOf<"order"> | undefined) => void };

export function ToolOrder({ onChange }: Props): ReactNode {
  const tools = useProject(({ analysis }) => analysis.edited);
  const written = useProject(({ analysis }) => analysis.tools);

  function move(from: number, to: number, button: HTMLElement): void {
    const [moved, other] = [tools[from], tools[to]];
    if (!moved || !other) return;
    const next = tools.with(from, other).with(to, moved);
    const places = next.map((tool) => written.findIndex(({ id }) => id === originalIdsOf(tool)[0]));
    const isAsWritten = places.every((place, at) => place > (places[at - 1] ?? -1));
    flushSync(() =>
      onChange(isAsWritten ? undefined : { kind: "order", toolIds: next.map(({ id }) => id) }),
    );
    // A row that is moved in the document loses the focus.
    button.focus();
  }

  return (
    <ShowMoreList label="Order of tools" firstCount={50}>
      {tools.map(({ id, name }, at) => (
        <li key={id} className="flex items-center gap-1 py-0.5 pr-1 pl-2.5">
          <span className="grow truncate font-mono text-xs">{name}</span>
          {[-1, 1].map((step) => (
            <IconButton
              key={step}
              size="sm"
              label={`Move ${name} ${step < 0 ? "up" : "down"}`}
              aria-disabled={!tools[at + step]}
              className="aria-disabled:opacity-30"
              onClick={({ currentTarget }) => move(at, at + step, currentTarget)}
            >
              {step < 0 ? <ArrowUp /> : <ArrowDown />}
            </IconButton>
          ))}
        </li>
      ))}
    </ShowMoreList>
  );
}
