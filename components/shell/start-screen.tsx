"use client";

import { ArrowRight, FileCode, type LucideIcon, Radio, ScrollText } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { useNewProject } from "@/components/project/use-new-project";
import { LazyConnectAgentDialog } from "@/components/recorder/lazy-connect-agent-dialog";
import { offerTranscripts } from "@/components/transcripts/offer";
import { TranscriptImport } from "@/components/transcripts/transcript-import";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { Link } from "@/components/ui/navigation";
import { useToolImport } from "@/components/workbench/import/use-tool-import";
import type { ModelSettings } from "@/lib/domain/model";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import type { ExampleSummary } from "@/lib/domain/project";

type ChoiceProps = { Icon: LucideIcon; title: string; onClick: () => void; children: string };

function Choice({ Icon, title, onClick, children }: ChoiceProps): ReactNode {
  return (
    <button
      type="button"
      className="group flex gap-3 rounded-xl border border-line-strong bg-raised p-4 text-left transition-colors hover:border-accent sm:flex-col"
      onClick={onClick}
    >
      <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
        <Icon className="size-4.5!" />
      </span>
      <span>
        <span className="block font-semibold text-base group-hover:text-accent">{title}</span>{" "}
        <span className="block text-pretty text-muted">{children}</span>
      </span>
    </button>
  );
}

type Props = {
  examples: ExampleSummary[];
  /** The first example, if there is a project of it that nobody has used. */
  exampleId?: string;
  /** The project that was changed last. A new one starts with its model. */
  latest?: { id: string; model: ModelSettings };
};

/** Each way to begin makes a project. */
export function StartScreen({ examples: [first, ...others], exampleId, latest }: Props): ReactNode {
  const { createBlank, createFromExample, busy, error } = useNewProject();
  const toolImport = useToolImport(latest?.model ?? BUILTIN_MODEL);
  const [isConnecting, setConnecting] = useState(false);
  const tryExample = (
    <>
      Try the example <ArrowRight />
    </>
  );
  return (
    <main className="relative flex min-h-0 grow overflow-y-auto bg-canvas">
      <div className="m-auto flex w-full max-w-3xl flex-col gap-6 px-4 pt-8 pb-[12dvh]">
        <div className="text-center">
          <h1 className="text-balance font-semibold text-xl">
            Find out why your agent calls the wrong tool
          </h1>
          <p className="mt-1 text-base text-muted">Start from what you have, or drop it here.</p>
        </div>
        <div className="grid gap-3 sm:grid-cols-3">
          <Choice Icon={FileCode} title="A file of tools" onClick={toolImport.open}>
            TypeScript, JSON, OpenAPI, MCP or a whole repository
          </Choice>
          <Choice Icon={Radio} title="A running agent" onClick={() => setConnecting(true)}>
            In any language, with no change to its code
          </Choice>
          <Choice Icon={ScrollText} title="A log of a failure" onClick={() => offerTranscripts()}>
            Messages or traces, one conversation or thousands
          </Choice>
        </div>
        <div className="flex flex-wrap justify-center gap-2">
          {exampleId ? (
            <Link href={`/p/${exampleId}`} className={buttonClass()}>
              {tryExample}
            </Link>
          ) : (
            <Button disabled={busy} onClick={() => first && createFromExample(first.id)}>
              {tryExample}
            </Button>
          )}
          <Menu
            label="Other ways to start"
            trigger={
              <Button variant="ghost" disabled={busy}>
                More
              </Button>
            }
          >
            {others.map(({ id, name }) => (
              <MenuItem key={id} hint="example" onSelect={() => createFromExample(id)}>
                {name}
              </MenuItem>
            ))}
            <MenuSeparator />
            <MenuItem onSelect={createBlank}>Blank project</MenuItem>
          </Menu>
        </div>
        <ErrorCallout error={error} />
      </div>
      {toolImport.dialogs}
      <TranscriptImport modelOf={latest?.id} />
      <Suspense>
        {isConnecting && <LazyConnectAgentDialog onClose={() => setConnecting(false)} />}
      </Suspense>
    </main>
  );
}
