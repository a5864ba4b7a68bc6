import { MockFile } from "@/lib/domain/mock-file";
import { RunChoice } from "@/lib/domain/run";
import { chosenRuns } from "@/lib/store/runs/chosen-runs";
import { mockFileOf } from "@/lib/trace/mock-file";
import { withResults } from "../runs/recorded-mocks";
import { InProject, operation } from "./operation";

export const mocks = {
  /** What real handlers answered in these runs, as `--mocks` reads it. */
  file: operation
    .input(InProject.extend({ runs: RunChoice }))
    .output(MockFile)
    .handler(async ({ context: { db, runStore, keyring }, input }) => {
      // The first answer to the same arguments is kept, so the newest run goes first.
      const ids = (await chosenRuns(db, input.projectId, input.runs)).reverse();
      return mockFileOf(withResults(runStore, ids), await keyring.secrets());
    }),
};
