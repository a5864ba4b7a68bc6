import type { ZodBundle } from "./program";

/** The bundle for an import of Zod. A plain `zod` import gets the given version. */
export function zodLibrary(specifier: string, version: 3 | 4): ZodBundle | undefined {
  if (!/^(npm:)?zod(@[^/]*)?(\/(v3|v4|mini|v4-mini|v4\/mini))?$/.test(specifier)) return undefined;
  if (specifier.endsWith("mini")) return "zod-mini";
  return `zod${specifier.endsWith("/v3") ? 3 : specifier.endsWith("/v4") ? 4 : version}`;
}
