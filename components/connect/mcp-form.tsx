"use client";

import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { SelectField } from "@/components/ui/select-field";
import type { McpHandler } from "@/lib/domain/tool";
import { AddServer } from "./add-server";
import { ServerCard } from "./server-card";

type Props = { saved?: McpHandler; onChange: (handler: McpHandler) => void };

const keyOf = (handler?: McpHandler): string =>
  handler ? `${handler.sourceId} ${handler.tool}` : "";

export function McpForm({ saved, onChange }: Props): ReactNode {
  const sources = useProject(({ project }) => project.sources);
  const tools = useProject(({ analysis }) => analysis.tools);
  const servers = sources.flatMap(({ id, server }) => (server ? { id, server } : []));
  const offered = tools.flatMap(({ settings }) =>
    settings?.handler?.kind === "mcp" ? settings.handler : [],
  );
  const isKnown = offered.some((each) => keyOf(each) === keyOf(saved));
  if (servers.length === 0) return <AddServer />;
  return (
    <div className="flex flex-col gap-3">
      {offered.length > 0 && (
        <SelectField
          label="Call this tool of a server"
          hint="It gets the arguments as they are."
          value={isKnown ? keyOf(saved) : ""}
          onChange={(choice) => {
            const chosen = offered.find((each) => keyOf(each) === choice);
            if (chosen) onChange(chosen);
          }}
        >
          {!isKnown && <option value="">Choose a tool…</option>}
          {servers.map(({ id, server }) => (
            <optgroup key={id} label={server.name}>
              {offered
                .filter(({ sourceId }) => sourceId === id)
                .map((each) => (
                  <option key={each.tool} value={keyOf(each)}>
                    {each.tool}
                  </option>
                ))}
            </optgroup>
          ))}
        </SelectField>
      )}
      {servers
        .filter(({ id, server }) =>
          isKnown ? id === saved?.sourceId : !server.on || offered.length === 0,
        )
        .map(({ id, server }) => (
          <ServerCard key={id} sourceId={id} server={server} />
        ))}
    </div>
  );
}
