import { z } from "zod";
import type { Case, CasesRead } from "@/lib/domain/case";
import { SourceFile } from "@/lib/domain/source";
import { charactersIn } from "@/lib/domain/source-size";
import { caseFromRun } from "@/lib/experiments/cases/case-from-run";
import { readCases } from "@/lib/experiments/cases/read-cases";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { newId } from "@/lib/store/ids";
import type { RunStore } from "@/lib/store/runs/run-store";
import { InputError } from "@/lib/utils/errors";
import { runTask } from "@/lib/utils/event-loop";
import { checkInput } from "../check-input";
import type { Projects } from "../projects/projects";
import { turnsUpTo, withEvents } from "../runs/conversation";

/** Both give cases with ids that are new to the project. Saving them is up to the caller. */
export type Cases = {
  read: (request: unknown) => Promise<CasesRead>;
  fromRun: (runId: string) => Promise<Case>;
};

const Request = z.object({ projectId: z.string(), files: z.array(SourceFile).min(1) });

export function createCases(parts: {
  projects: Pick<Projects, "require">;
  runStore: RunStore;
  sandbox: Sandbox;
}): Cases {
  const { projects, runStore, sandbox } = parts;
  return {
    async read(request) {
      const { projectId, files } = checkInput(Request, request, "The request");
      const { sources, cases } = await projects.require(projectId);
      const { tools } = await compileSources(sources, sandbox);
      const characters = charactersIn({ files });
      return runTask({ name: "readCases", characters }, readCases, files, {
        toolIds: new Set(tools.map(({ id }) => id)),
        takenIds: cases.map(({ id }) => id),
      });
    },

    async fromRun(runId) {
      const turns = await turnsUpTo(runStore, runId);
      if (turns.length === 0) throw new InputError("This run no longer exists.");
      return caseFromRun(await withEvents(runStore, turns, "results"), newId());
    },
  };
}
