import type { Variant } from "./edit";
import { HARDENED } from "./guard-presets";
import type { ModelSettings } from "./model";
import type { Project } from "./project";

export const BUILTIN_MODEL: ModelSettings = { provider: "builtin", id: "matcher" };

export const AS_WRITTEN: Variant = { id: "as-written", name: "As written", edits: [] };
const DRAFT: Variant = { id: "draft", name: "Draft", edits: [] };

export function newProject(fields: Pick<Project, "name"> & Partial<Project>): Project {
  return {
    version: 1,
    sources: [],
    variants: [DRAFT],
    activeVariantId: DRAFT.id,
    toolSettings: {},
    hosts: [],
    system: "",
    model: BUILTIN_MODEL,
    guards: HARDENED,
    faults: [],
    lintOff: [],
    questions: [],
    cases: [],
    ...fields,
  };
}

export function activeVariant(project: Pick<Project, "variants" | "activeVariantId">): Variant {
  return project.variants.find(({ id }) => id === project.activeVariantId) ?? DRAFT;
}
