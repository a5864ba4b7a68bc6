import { writeFile } from "node:fs/promises";
import pLimit from "p-limit";
import type { Case } from "@/lib/domain/case";
import type { StoredProject } from "@/lib/domain/project";
import { type CaseChange, contentOf, withCasesChanged } from "@/lib/experiments/cases/write-cases";
import { newId } from "@/lib/store/ids";
import { messageOf } from "@/lib/utils/errors";
import type { Follower } from "./follow-file";
import type { Projects } from "./projects";

export type CasesFile = {
  path: string;
  /** Exactly as it is saved. */
  readText: () => Promise<string>;
  readCases: () => Promise<Case[]>;
};

/** A case as the project had it at the last look. `inFile` is how the file gives it, if it does. */
type Seen = { content: string; inFile?: string };

/**
 * Keeps a project's cases and a file the same: a case that is kept, changed or deleted in the
 * project is written at once, and a change on disk is loaded. Cases that the project had before it
 * met the file stay in the project alone until they are changed.
 */
export async function followCases(
  projects: Projects,
  projectId: string,
  file: CasesFile,
  tools?: Follower,
): Promise<Follower> {
  const oneAtATime = pLimit(1);
  let seen = new Map<string, Seen>();
  let knownText: string | undefined;
  let error: string | undefined;

  async function load({ revision, project }: StoredProject, inFile: string[]): Promise<void> {
    const text = await file.readText();
    const cases = await file.readCases();
    const [copies, contents] = [new Set(inFile), new Set(cases.map(contentOf))];
    const ids = new Set(cases.map(({ id }) => id));
    const own = project.cases
      .filter((test) => !copies.has(test.id) && !contents.has(contentOf(test)))
      .map((test) => (ids.has(test.id) ? { ...test, id: newId() } : test));
    const all = [...cases, ...own];
    const loaded = { ...project, cases: all, casesInFile: [...ids] };
    if (!(await projects.save(projectId, revision, loaded)).saved) return;
    knownText = text;
    seen = new Map(
      all.map((test) => {
        const content = contentOf(test);
        return [test.id, { content, inFile: ids.has(test.id) ? content : undefined }];
      }),
    );
  }

  async function write(cases: Case[]): Promise<void> {
    const ids = new Set(cases.map(({ id }) => id));
    const changed = cases.filter((test) => seen.get(test.id)?.content !== contentOf(test));
    const removed = [...seen.keys()].filter((id) => !ids.has(id));
    if (changed.length + removed.length === 0) return;
    const text = await file.readText();
    const contents: (string | null)[] = (await file.readCases()).map(contentOf);
    function claim(id: string): number | undefined {
      const at = contents.indexOf(seen.get(id)?.inFile ?? "");
      if (at < 0) return undefined;
      contents[at] = null;
      return at;
    }
    const changes: CaseChange[] = [
      ...changed.map((test) => ({ at: claim(test.id), test })),
      ...removed.map((id) => ({ at: claim(id) })).filter(({ at }) => at !== undefined),
    ];
    const written = withCasesChanged({ path: file.path, text }, changes);
    await writeFile(file.path, written);
    const readBack = await file.readCases();
    const gone = changes.flatMap(({ at, test }) => (test ? [] : (at ?? [])));
    let end = contents.length;
    for (const { at = end++, test } of changes) {
      const copy = readBack[at - gone.filter((other) => other < at).length];
      if (test) seen.set(test.id, { content: contentOf(test), inFile: copy && contentOf(copy) });
    }
    for (const id of removed) seen.delete(id);
    // Loading our own change would only put the project a revision ahead of the page that saved it.
    if (text === knownText) knownText = written;
  }

  /** Gives the project's revision. After an error the cases stay in the project, and are written later. */
  const sync = (): Promise<number> =>
    oneAtATime(async () => {
      const stored = await projects.get(projectId);
      if (!stored) return 0;
      try {
        await write(stored.project.cases);
        const inFile = [...seen].flatMap(([id, each]) => (each.inFile ? id : []));
        if ((await file.readText()) !== knownText) await load(stored, inFile);
        error = undefined;
      } catch (cause) {
        error = `The cases here differ from ${file.path}. ${messageOf(cause)}`;
      }
      return (await projects.revisionOf(projectId)) ?? stored.revision;
    });

  const opened = await projects.get(projectId);
  if (opened) await load(opened, opened.project.casesInFile ?? []);

  return {
    projectId,
    load: async () => tools?.load(),
    write: async (overwrite) => tools?.write(overwrite),
    afterSave: async () => void (await sync()),
    async check() {
      const revision = await sync();
      const ofTools = (await tools?.check()) ?? { name: file.path, state: "same", revision };
      return { error, ...ofTools };
    },
  };
}
