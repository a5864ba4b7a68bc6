"use client";

import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { JsonField } from "@/components/code/json-field";
import { topLevelNames } from "@/components/guards/field-names";
import { useKept } from "@/components/project/use-kept";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { InlineCode } from "@/components/ui/inline-code";
import { Input, Select } from "@/components/ui/input";
import { TextareaField } from "@/components/ui/text-field";
import { originIn } from "@/lib/domain/origins";
import { secretNamesIn } from "@/lib/domain/secret-references";
import type { HttpHandler, ToolSpec } from "@/lib/domain/tool";
import { headerLines, readHeaderLines } from "./header-lines";
import { HostSwitch } from "./host-list";
import { SecretList } from "./secret-list";

const METHODS: HttpHandler["method"][] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
const BLANK: HttpHandler = { kind: "http", method: "GET", url: "", headers: {} };

type HttpFields = Omit<HttpHandler, "headers"> & { headers: string };
type Props = { tool: ToolSpec; saved?: HttpHandler; onSave: (handler: HttpHandler) => void };

/** It saves only when the user submits it, so that a key typed here goes to the secret store and never into the project. */
export function HttpForm({ tool, saved, onSave }: Props): ReactNode {
  const [changed, setChanged] = useKept<HttpFields | undefined>(`request ${tool.id}`, undefined);
  const { run, error } = useOperation();
  const base = saved ?? BLANK;
  const draft = changed ?? { ...base, headers: headerLines(base.headers) };
  const change = (fields: Partial<HttpFields>): void => setChanged({ ...draft, ...fields });
  const hasBody = draft.method !== "GET" && draft.method !== "HEAD";
  const names = topLevelNames(tool.inputSchema);
  const origin = saved && originIn(saved.url);
  const secrets = secretNamesIn(base);

  async function save(): Promise<void> {
    const headers = readHeaderLines(draft.headers);
    const body = hasBody ? draft.body : undefined;
    onSave(await api.connections.checkHandler({ ...draft, url: draft.url.trim(), headers, body }));
    setChanged(undefined);
  }

  const usable = names.slice(0, 6).map((name) => `\`{${name}}\`, `);
  return (
    <Form aria-label="HTTP request" className="flex flex-col gap-3" onSubmit={() => run(save)}>
      <div className="flex gap-1.5">
        <Field label="Method" className="shrink-0">
          <Select
            value={draft.method}
            onChange={({ target }) => change({ method: target.value as HttpFields["method"] })}
            options={METHODS.map((method) => [method, method])}
          />
        </Field>
        <Field label="URL" className="grow">
          <Input
            code
            placeholder={`https://api.example.com/items${names[0] ? `/{${names[0]}}` : ""}`}
            className="w-full"
            value={draft.url}
            onChange={({ target }) => change({ url: target.value })}
          />
        </Field>
      </div>
      <TextareaField
        label="Headers"
        code
        placeholder={`Authorization: Bearer \${API_KEY}`}
        className="max-h-40"
        value={draft.headers}
        onChange={(headers) => change({ headers })}
      />
      {hasBody && (
        <JsonField
          label="Body"
          placeholder={draft.method === "DELETE" ? "None" : "The other arguments, as JSON"}
          value={draft.body}
          onChange={(body) => change({ body })}
        />
      )}
      <p className="text-faint text-xs">
        <InlineCode
          text={`Use ${usable.join("")}${usable.length > 0 ? "and " : ""}\`\${NAME}\` for a secret. Arguments that you do not place go in the ${hasBody && draft.method !== "DELETE" ? "body, if it is left empty" : "query"}.`}
        />
      </p>
      <ErrorCallout error={error} />
      {(changed || !saved) && (
        <div className="flex items-center gap-3">
          <Button type="submit" variant="primary" disabled={!draft.url.trim()}>
            Save request
          </Button>
          <p className="text-faint text-xs">It is not used until it is saved.</p>
        </div>
      )}
      {origin && <HostSwitch origin={origin} prefix="Allow requests to" />}
      {origin && <SecretList key={origin + secrets.join()} scope={origin} names={secrets} />}
    </Form>
  );
}
