import { Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useProject } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { Case } from "@/lib/domain/case";
import { expectedCallsIn } from "@/lib/domain/case-tools";
import { listed } from "@/lib/utils/phrases";
import { conditionsOf, expectedByTurn, LABELLED, missingTools } from "./case-text";

type Props = {
  label: string;
  cases: Case[];
  className?: string;
  /** Left out, the table is only for reading. */
  actions?: Record<"open" | "remove", (each: Case) => void>;
};

export function CaseTable({ label, cases, className, actions }: Props): ReactNode {
  const tools = useProject(({ analysis }) => analysis.tools);
  const toolIds = useMemo(() => new Set(tools.map(({ id }) => id)), [tools]);

  function cells(each: Case): ReactNode {
    const missing = missingTools(each, toolIds);
    const labelled = LABELLED[each.labelledBy ?? "user"];
    return (
      <>
        <td>
          {actions ? (
            <button
              type="button"
              className={ROW_OPENER}
              title={each.prompt}
              onClick={() => actions.open(each)}
            >
              <span className="max-sm:line-clamp-2 max-sm:whitespace-normal max-sm:text-xs/4">
                {each.prompt || "(no question)"}
              </span>
            </button>
          ) : (
            each.prompt
          )}
        </td>
        <td className={expectedCallsIn(each).length > 0 ? "font-mono text-xs" : "text-muted"}>
          {missing.length > 0 && (
            <TriangleAlert
              role="img"
              aria-label={`This project has no ${listed(missing)}`}
              className="mr-1 inline align-[-2px] text-wait"
            />
          )}
          {expectedByTurn(each)}
        </td>
        <td className="text-muted text-xs max-lg:hidden">{conditionsOf(each)}</td>
        <td className="text-clip! max-sm:hidden">{labelled && <Badge>{labelled}</Badge>}</td>
        {actions && (
          <td className="px-0!">
            <IconButton
              size="sm"
              label="Delete this case"
              className="relative align-middle"
              // The next case slides under the pointer, so a double click would delete it too.
              onClick={({ detail }) => detail < 2 && actions.remove(each)}
            >
              <Trash2 />
            </IconButton>
          </td>
        )}
      </>
    );
  }

  return (
    <VirtualTable
      label={label}
      className={className}
      rows={cases}
      cells={cells}
      empty="No case matches."
      head={
        <>
          <th>Question</th>
          <th className="w-2/5 sm:w-1/4 lg:w-[22%]">Should call</th>
          <th className="w-[22%] max-lg:hidden">With</th>
          <th className="w-31 max-sm:hidden">Label</th>
          {actions && (
            <th className="w-8">
              <span className="sr-only">Delete</span>
            </th>
          )}
        </>
      }
    />
  );
}
