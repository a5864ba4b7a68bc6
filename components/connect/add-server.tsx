"use client";

import { type ReactNode, useState } from "react";
import { freeName } from "@/components/project/project-changes";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { InlineCode } from "@/components/ui/inline-code";
import { Textarea } from "@/components/ui/input";
import { looksLikeServers } from "@/lib/domain/document-kinds";
import { originIn } from "@/lib/domain/origins";
import { stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";
import { readHeaderLines } from "./header-lines";
import { serversIn, withServer } from "./with-servers";

const isUrl = (text: string): boolean => /^\s*https?:/i.test(text);

/** One server in the shape of a block's entry, and a name for it. */
function entryOf(text: string, headerText: string): Result<{ name: string; entry: object }> {
  if (isUrl(text)) {
    const headers = readHeaderLines(headerText);
    if (!headers.ok) return headers;
    const name = originIn(text)?.replace(/^\w+:\/\//, "") ?? "server";
    return { ok: true, value: { name, entry: { url: text, headers: headers.value } } };
  }
  const words = Array.from(
    text.replace(/\\\n/g, " ").matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g),
    ([word]) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const env = Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s)));
  const [command = "", ...args] = words.slice(start);
  const program = [command, ...args].find((word) => /^[^-=]*(mcp|server)/i.test(word)) ?? command;
  const name = program.split("/").at(-1) ?? "server";
  return { ok: true, value: { name, entry: { command, args, env } } };
}

export function AddServer(): ReactNode {
  const sources = useProject(({ project }) => project.sources);
  const update = useProject((state) => state.update);
  const [text, setText] = useState("");
  const [headers, setHeaders] = useState("");
  const [error, setError] = useState<string>();

  function block(): Result<string> {
    if (looksLikeServers(text) || /^\s*[{"].*[:\n]/.test(text)) return { ok: true, value: text };
    const one = entryOf(text.trim(), headers);
    if (!one.ok) return one;
    const name = freeName(
      sources.map(({ server }) => server?.name ?? ""),
      (attempt) => (attempt > 1 ? `${one.value.name}-${attempt}` : one.value.name),
    );
    return { ok: true, value: stringifyJson({ mcpServers: { [name]: one.value.entry } }) };
  }

  async function add(): Promise<void> {
    const written = block();
    const servers = written.ok
      ? await serversIn([{ path: "The text", text: written.value }])
      : written;
    if (!servers.ok) return setError(servers.error);
    update((project) => servers.value.reduce(withServer, project), { label: "adding the server" });
    setError(undefined);
    setText("");
    setHeaders("");
  }

  const box = { spellCheck: false, className: "max-h-40 font-mono text-xs" };
  return (
    <form
      aria-label="Add a server"
      className="flex flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <Field label="A URL, a command or an mcpServers block">
        <Textarea
          {...box}
          placeholder="https://example.com/mcp"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      {isUrl(text) && (
        <Field
          label="Headers"
          hint="Secrets among them are stored on the server, not in the project."
        >
          <Textarea
            {...box}
            placeholder="Authorization: Bearer …"
            value={headers}
            onChange={({ target }) => setHeaders(target.value)}
          />
        </Field>
      )}
      {error && (
        <Callout tone="failure">
          <InlineCode text={error} />
        </Callout>
      )}
      <Button type="submit" className="self-start" disabled={!text.trim()}>
        Add server
      </Button>
    </form>
  );
}
