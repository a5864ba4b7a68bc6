"use client";

import { ClipboardPaste, Download, ListChecks, Plus, Sparkles } from "lucide-react";
import { lazy, type ReactNode, Suspense, useDeferredValue, useMemo, useState } from "react";
import { download } from "@/components/browser/download";
import { useUrlState } from "@/components/browser/use-url-state";
import { DropOverlay } from "@/components/file-import/drop-overlay";
import { useImport } from "@/components/file-import/use-import";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Input } from "@/components/ui/input";
import type { Case } from "@/lib/domain/case";
import { hasRubric } from "@/lib/domain/case-tools";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { CaseTable } from "./case-table";
import { searchText } from "./case-text";
import { CASES_FILE, CiCommand } from "./ci-command";
import { JudgePicker } from "./judge-picker";
import { readCaseFiles } from "./read-case-files";
import { useCaseChanges } from "./use-case-changes";

const CaseDialog = lazy(() => import("./case-dialog"));
const DraftCasesDialog = lazy(() => import("./draft-cases-dialog"));
const ImportCasesDialog = lazy(() => import("./import-cases-dialog"));

function useFiltered(cases: Case[], filter: string): Case[] {
  const wanted = useDeferredValue(filter).trim().toLowerCase();
  const isFiltered = wanted !== "";
  const texts = useMemo(() => (isFiltered ? cases.map(searchText) : []), [cases, isFiltered]);
  return useMemo(() => {
    const words = wanted.split(/\s+/);
    return wanted
      ? cases.filter((_, at) => words.every((word) => texts[at]?.includes(word)))
      : cases;
  }, [cases, texts, wanted]);
}

function exportCases(cases: Case[]): void {
  download(CASES_FILE, cases.map((each) => `${stringifyJson(each)}\n`).join(""));
}

export function CasesPage(): ReactNode {
  const cases = useProject(({ project }) => project.cases);
  const { remove } = useCaseChanges();
  // BFCL gives a file and its answers the same name.
  const { draft, dragging, ...importing } = useImport("text", undefined, undefined, readCaseFiles);
  const [query, setUrlState] = useUrlState();
  const [filter, setFilter] = useState(query.get("filter") ?? "");
  const [adding, setAdding] = useState(false);
  const [drafting, setDrafting] = useState(false);
  const [exported, setExported] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const hasRubrics = useMemo(() => cases.some(hasRubric), [cases]);
  const shown = useFiltered(cases, filter);
  const opened = cases.find(({ id }) => id === query.get("case"));
  const isFiltered = shown !== cases;

  const actions = (
    <>
      <Button onClick={() => importing.change()}>
        <ClipboardPaste /> Import
      </Button>
      <Button onClick={() => setDrafting(true)}>
        <Sparkles /> Draft cases
      </Button>
      <Button variant="primary" onClick={() => setAdding(true)}>
        <Plus /> Add a case
      </Button>
    </>
  );

  return (
    <main className="relative flex min-h-0 grow flex-col">
      {cases.length === 0 ? (
        <EmptyState icon={<ListChecks />} title="No cases yet" action={actions}>
          A case is a question, with the tools that should be called. Write one, keep a run as one,
          or drop a file here: a spreadsheet, JSON Lines, YAML, or one of promptfoo or BFCL.
        </EmptyState>
      ) : (
        <div className="mx-auto flex min-h-0 w-full max-w-6xl flex-col gap-3 p-3 sm:p-6">
          <div className="flex flex-wrap items-center gap-2">
            <div className="grow">
              <h1 className="font-semibold text-lg">Cases</h1>
              <p className="text-muted">Questions, each with what should happen.</p>
            </div>
            <div className="flex flex-wrap gap-2">{actions}</div>
          </div>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
            <Input
              type="search"
              aria-label="Filter cases"
              placeholder="Filter by question, tool or label"
              className="w-full sm:w-72"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
              onBlur={() => setUrlState({ filter: filter || undefined })}
            />
            <p role="status" aria-label="Count" className="grow text-muted tabular-nums">
              {isFiltered && `${shown.length.toLocaleString("en")} of `}
              {plural(cases.length, "case")}
            </p>
            <div className="flex">
              <Button
                variant="ghost"
                disabled={shown.length === 0}
                onClick={() => setDeleting(true)}
              >
                {isFiltered ? "Delete these" : "Delete all"}
              </Button>
              <Button
                variant="ghost"
                title="As JSON Lines, which `whetstone eval` reads"
                disabled={shown.length === 0}
                onClick={() => {
                  exportCases(shown);
                  setExported(true);
                }}
              >
                <Download /> {isFiltered ? "Export these" : "Export"}
              </Button>
            </div>
          </div>
          {exported && <CiCommand />}
          {hasRubrics && <JudgePicker />}
          <CaseTable
            label="Cases"
            className="min-h-0"
            cases={shown}
            actions={{
              open: ({ id }) => setUrlState({ case: id }),
              remove: (each) => remove([each]),
            }}
          />
        </div>
      )}
      {deleting && (
        <DeleteDialog
          canBeUndone
          title={`Delete ${plural(shown.length, "case")}?`}
          description={
            isFiltered ? "These are the ones that the filter shows." : "The project will have none."
          }
          onDelete={() => {
            remove(shown);
            setDeleting(false);
          }}
          onClose={() => setDeleting(false)}
        />
      )}
      <Suspense>
        {adding && <CaseDialog onClose={() => setAdding(false)} />}
        {drafting && <DraftCasesDialog onClose={() => setDrafting(false)} />}
        {opened && (
          <CaseDialog
            key={opened.id}
            existing={opened}
            onClose={() => setUrlState({ case: undefined })}
          />
        )}
        {draft && <ImportCasesDialog draft={draft} {...importing} />}
      </Suspense>
      {dragging && <DropOverlay />}
    </main>
  );
}
