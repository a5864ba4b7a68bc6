import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { download } from "@/components/browser/download";
import { CodeBlock } from "@/components/code/code-block";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Spinner } from "@/components/ui/spinner";
import type { RunChoice } from "@/lib/domain/run";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";

type Props = { projectId: string; choice: RunChoice; onClose: () => void };

const FILE = "mocks.json";

export default function MocksDialog({ projectId, choice, onClose }: Props): ReactNode {
  const input = { projectId, runs: choice };
  const { data, error, isPending } = useQuery(
    queries.mocks.file.queryOptions({ input, gcTime: 0 }),
  );
  const tools = Object.values(data ?? {});
  const save = (): void => download(FILE, `${stringifyJson(data, 2)}\n`, "application/json");

  return (
    <Dialog
      title="Save the results as mocks"
      description="CI can then answer the same calls without your database or accounts."
      onClose={onClose}
      footer={
        <Button variant="primary" disabled={tools.length === 0} onClick={save}>
          <Download />
          Download {FILE}
        </Button>
      }
    >
      {isPending && <Spinner label="Reading the results" />}
      <ErrorCallout error={error} />
      {data && tools.length === 0 && (
        <Callout message="No real handler answered here. To run your own code, serve its file with `--native`." />
      )}
      {tools.length > 0 && (
        <div className="flex flex-col gap-2">
          <p>
            {plural(tools.flat().length, "real result")} of {plural(tools.length, "tool")}. Keys are
            masked; read the file for other private data before you commit it.
          </p>
          <CodeBlock
            label="Command for CI"
            text={`whetstone eval tools.ts --cases cases.jsonl --mocks ${FILE}`}
          />
        </div>
      )}
    </Dialog>
  );
}
