import type { ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import type { ToolSpec } from "@/lib/domain/tool";

export function ToolList({ tools }: { tools: ToolSpec[] }): ReactNode {
  if (tools.length === 0) return <p className="text-muted">The model was offered no tools.</p>;
  return (
    <ul aria-label="Tools offered" className="max-h-96 divide-y overflow-y-auto rounded-lg border">
      {tools.map(({ id, name, description, inputSchema }) => (
        <li key={id} className="px-2 py-0.5">
          <Disclosure
            className="group/tool open:pb-2"
            summary={
              <>
                <code className="max-w-2/3 shrink-0 truncate text-ink">{name}</code>
                <span className="ml-2 truncate font-normal group-open/tool:hidden">
                  {description.slice(0, 200)}
                </span>
              </>
            }
          >
            <p className="wrap-anywhere mb-1.5 whitespace-pre-line">{description}</p>
            <CodeBlock label={`${name} schema`} value={inputSchema} className="max-h-64" />
          </Disclosure>
        </li>
      ))}
    </ul>
  );
}
