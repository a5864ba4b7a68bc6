import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { newProject } from "@/lib/domain/new-project";
import { type ExampleSummary, Project } from "@/lib/domain/project";
import { readCases } from "@/lib/experiments/cases/read-cases";
import { InputError } from "@/lib/utils/errors";
import { parseJsonOrThrow } from "@/lib/utils/json";
import { PACKAGE_ROOT } from "../package-root";

export const FIRST_EXAMPLE = "support-desk";
/** Of the project that a new database starts with. */
export const FIRST_EXAMPLE_HANDLE = "first example";
const FOLDER = join(PACKAGE_ROOT, "tools");
const ENTRY = "tools.ts";
const CASES = "cases.jsonl";

const Manifest = Project.pick({ system: true, faults: true, seed: true, questions: true })
  .partial()
  .extend({ name: z.string(), summary: z.string() });

const firstThenByName = (first: string) => (a: string, b: string) =>
  Number(b === first) - Number(a === first) || a.localeCompare(b);

async function exampleIds(): Promise<string[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => name).sort(firstThenByName(FIRST_EXAMPLE));
}

async function readManifest(id: string): Promise<z.infer<typeof Manifest>> {
  return Manifest.parse(parseJsonOrThrow(await readFile(join(FOLDER, id, "example.json"), "utf8")));
}

export async function listExamples(): Promise<ExampleSummary[]> {
  return Promise.all(
    (await exampleIds()).map(async (id) => {
      const { name, summary } = await readManifest(id);
      return { id, name, summary };
    }),
  );
}

export async function readExample(id: string): Promise<Project> {
  const ids = await exampleIds();
  if (!ids.includes(id)) {
    throw new InputError(`There is no example "${id}". There are: ${ids.join(", ")}.`);
  }
  const paths = (await readdir(join(FOLDER, id)))
    .filter((path) => path.endsWith(".ts") && !path.endsWith(".test.ts"))
    .sort(firstThenByName(ENTRY));
  const files = await Promise.all(
    paths.map(async (path) => ({ path, text: await readFile(join(FOLDER, id, path), "utf8") })),
  );
  const { summary: _, ...fields } = await readManifest(id);
  const text = await readFile(join(FOLDER, id, CASES), "utf8");
  const { cases } = readCases([{ path: CASES, text }]);
  return newProject({ ...fields, cases, sources: [{ kind: "files", id: "tools", files }] });
}
