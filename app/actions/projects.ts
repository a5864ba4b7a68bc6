"use server";

import { attempt } from "@/app/whetstone";
import type { Project, SaveOutcome, StoredProject } from "@/lib/domain/project";
import type { Result } from "@/lib/utils/result";

export async function createProject(project: Project): Promise<Result<StoredProject>> {
  return attempt(({ projects }) => projects.create(project));
}

export async function createFromExample(exampleId: string): Promise<Result<StoredProject>> {
  return attempt(({ projects }) => projects.createFromExample(exampleId));
}

export async function saveProject(
  id: string,
  revision: number,
  project: Project,
): Promise<Result<SaveOutcome>> {
  return attempt(({ projects }) => projects.save(id, revision, project));
}

export async function removeProject(id: string): Promise<Result<void>> {
  return attempt(({ projects }) => projects.remove(id));
}

export async function exportProject(id: string): Promise<Result<{ name: string; text: string }>> {
  return attempt(({ projects }) => projects.exportFile(id));
}
