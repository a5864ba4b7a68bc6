import type { Json } from "@/lib/domain/json";
import { ToolSettings } from "@/lib/domain/tool";
import type { Result } from "@/lib/utils/result";

const DeclaredSettings = ToolSettings.strict();

/** A tool's `whetstone` property, in code or in a document. */
export function readDeclaredSettings(given: Json, name: string): Result<ToolSettings> {
  const parsed = DeclaredSettings.safeParse(given);
  if (parsed.success) return { ok: true, value: parsed.data };
  const causes = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
  const error = `The \`whetstone\` settings of \`${name}\` are not valid: ${causes.join("; ")}.`;
  return { ok: false, error };
}
