"use client";

import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/api/use-operation";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Form } from "@/components/ui/form";
import { TextareaField } from "@/components/ui/text-field";
import { looksLikeServers } from "@/lib/domain/document-kinds";
import { originIn } from "@/lib/domain/origins";
import { freeName } from "@/lib/utils/free-name";
import { stringifyJson } from "@/lib/utils/json";
import { readHeaderLines } from "./header-lines";
import { serverNameOf } from "./server-name";
import { serversIn, withServer } from "./with-servers";

const isUrl = (text: string): boolean => /^\s*https?:/i.test(text);

/** One server in the shape of a block's entry, and a name for it. */
function entryOf(text: string, headerText: string): { name: string; entry: object } {
  if (isUrl(text)) {
    const name = originIn(text)?.replace(/^\w+:\/\//, "") ?? "server";
    return { name, entry: { url: text, headers: readHeaderLines(headerText) } };
  }
  const words = Array.from(
    text.replace(/\\\n/g, " ").matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g),
    ([word]) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const env = Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s)));
  const [command = "", ...args] = words.slice(start);
  return { name: serverNameOf(command, args), entry: { command, args, env } };
}

export function AddServer(): ReactNode {
  const sources = useProject(({ project }) => project.sources);
  const { update } = useProjectActions();
  const [text, setText] = useState("");
  const [headers, setHeaders] = useState("");
  const { run, error } = useOperation();

  function block(): string {
    if (looksLikeServers(text) || /^\s*[{"].*[:\n]/.test(text)) return text;
    const { name: stem, entry } = entryOf(text.trim(), headers);
    const taken = new Set(sources.map(({ server }) => server?.name));
    const name = freeName(taken, (attempt) => (attempt > 1 ? `${stem}-${attempt}` : stem));
    return stringifyJson({ mcpServers: { [name]: entry } });
  }

  async function add(): Promise<void> {
    const servers = await serversIn([{ path: "The text", text: block() }]);
    update((project) => servers.reduce(withServer, project), { label: "adding the server" });
    setText("");
    setHeaders("");
  }

  return (
    <Form aria-label="Add a server" className="flex flex-col gap-2" onSubmit={() => run(add)}>
      <TextareaField
        label="A URL, a command or an mcpServers block"
        code
        className="max-h-40"
        placeholder="https://example.com/mcp"
        value={text}
        onChange={setText}
      />
      {isUrl(text) && (
        <TextareaField
          label="Headers"
          hint="Secrets among them are stored on the server, not in the project."
          code
          className="max-h-40"
          placeholder="Authorization: Bearer …"
          value={headers}
          onChange={setHeaders}
        />
      )}
      <ErrorCallout error={error} />
      <Button type="submit" className="self-start" disabled={!text.trim()}>
        Add server
      </Button>
    </Form>
  );
}
