import { skipToken } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { DraftContent } from "@/components/file-import/draft-fields";
import type { Import } from "@/components/file-import/use-import";
import { useProject } from "@/components/project/store";
import { useSavedQuery } from "@/components/project/use-saved-query";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { ChooseFiles } from "@/components/ui/choose-files";
import { Dialog } from "@/components/ui/dialog";
import { InlineCode } from "@/components/ui/inline-code";
import { Spinner } from "@/components/ui/spinner";
import { warningsOf } from "@/lib/domain/case";
import { plural } from "@/lib/utils/phrases";
import { CaseTable } from "./case-table";
import { useCaseChanges } from "./use-case-changes";

const PLACEHOLDER = `{"prompt": "Will it rain in Oslo?", "expect": [{"tool": "get_weather", "arguments": {"city": "Oslo"}}]}
{"prompt": "Thanks, that's all", "expect": []}`;

export default function ImportCasesDialog({
  draft,
  change,
  addFiles,
  close,
}: Import & Required<Pick<Import, "draft">>): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const { add } = useCaseChanges();
  const files = draft.files.length > 0 ? draft.files : [{ path: "Pasted cases", text: draft.text }];
  const isEmpty = draft.files.length === 0 && draft.text.trim() === "";
  const read = useSavedQuery(
    queries.cases.read.queryOptions({ input: isEmpty ? skipToken : { projectId, files } }),
  );
  const cases = read.value?.cases ?? [];
  const warnings = read.value ? warningsOf(read.value) : [];
  const problem = draft.error ?? read.error;

  return (
    <Dialog
      size="xl"
      title="Import cases"
      description="A workbook, CSV, JSON Lines or YAML. Choose a promptfoo configuration with the files that it names, and a BFCL file with its possible answers."
      onClose={close}
      footer={
        <>
          <ChooseFiles label="Case files" addFiles={addFiles} />
          {read.loading && <Spinner label="Reading" />}
          <Button
            variant="primary"
            disabled={read.loading || cases.length === 0}
            onClick={() => {
              add(cases);
              close();
            }}
          >
            Add {cases.length > 0 ? plural(cases.length, "case") : "cases"}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-2">
        <DraftContent
          label="Cases to import"
          placeholder={PLACEHOLDER}
          className="h-36"
          draft={draft}
          change={change}
        />
        <ErrorCallout error={problem} />
        {warnings.length > 0 && (
          <Callout tone="wait">
            {warnings.map((warning) => (
              <p key={warning}>
                <InlineCode text={warning} />
              </p>
            ))}
          </Callout>
        )}
        {cases.length > 0 && <CaseTable label="Cases found" className="max-h-64" cases={cases} />}
      </div>
    </Dialog>
  );
}
