import { blankFences } from "@/lib/domain/pasted-text";
import type { SourceFile } from "@/lib/domain/source";

const LEADING_COMMENTS = /^(\s+|(\/\/|#(?!!)).*|\/\*[\s\S]*?\*\/)*/;
const JSON_START = /^(\{\s*(["'}]|\/[/*])|\[\s*([{\]]|\/[/*]))/;
const YAML_START = /^(---|- |-\r?\n|["']?[\w$-]+["']?:(\s|$))/;
const CODE_START = /^(import|export|const|let|var|function|async)\s/;
/** An object's members as JavaScript writes them: `[{ name: `, `weather: tool({`, `tools: {` and a line break. */
const JAVASCRIPT_START =
  /^(\[\s*)?\{\s*\w+\s*[:,]|^\w+: *(\w+\(\s*(\{|async|\()|[{[]\s*\n\s*(\w+: *)?\w+\()/;
/** A member whose value only code can have: `inputSchema: z.object(`, `execute: async (`, `weather: ai.tool({`. */
const CODE_MEMBER =
  /^\s*["']?[\w$-]+["']?:\s*(z\s*\.\w+\(|async\s*[({]|\([^)\n]*\)\s*=>|(new )?[\w.]+(<.*>)?\(\s*\{\s*$|[\w.]*[tT]ool\w*\(\s*\{)/m;
const ZOD_VALUE = /["']\s*:\s*(z\.\w+|zodToJsonSchema)\(/;
const OPENING = 20_000;

/** Whether a file is JSON, YAML or imported text. The content decides first, since people paste into any file. */
export function isDocument({ path, text, isText }: SourceFile): boolean {
  if (isText) return true;
  const opening = blankFences(text.slice(0, OPENING)).replace(LEADING_COMMENTS, "");
  if (CODE_START.test(opening)) return false;
  if (/\.(json[c5l]?|ya?ml)$/i.test(path)) return true;
  if (JAVASCRIPT_START.test(opening) || ZOD_VALUE.test(opening)) return false;
  return JSON_START.test(opening) || (YAML_START.test(opening) && !CODE_MEMBER.test(opening));
}
