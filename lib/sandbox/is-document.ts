import type { SourceFile } from "@/lib/domain/source";

const LEADING_COMMENTS = /^(\s+|(\/\/|#(?!!)).*|\/\*[\s\S]*?\*\/|```\w*)*/;
const JSON_START = /^(\{\s*(["'}]|\/[/*])|\[\s*([{\]]|\/[/*]))/;
const YAML_START = /^(---|- |-\r?\n|["']?[\w$-]+["']?:(\s|$))/;
const CODE_START = /^(import|export|const|let|var|function|async)\s/;
/** Brackets that hold a call are JavaScript. */
const CALL = /\w\(/;
const STRINGS_AND_COMMENTS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[\s\S]*?\*\//g;
const OPENING = 20_000;

/** Whether a file is JSON or YAML. Content outranks the name, since people paste into any file. */
export function isDocument({ path, text }: SourceFile): boolean {
  const opening = text.slice(0, OPENING).replace(LEADING_COMMENTS, "");
  if (CODE_START.test(opening)) return false;
  if (/\.(json[c5l]?|ya?ml)$/i.test(path)) return true;
  if (!JSON_START.test(opening) && !YAML_START.test(opening)) return false;
  const whole = opening.slice(0, opening.lastIndexOf("\n") + 1);
  return !/^[[{]|^\w+: *\{/.test(opening) || !CALL.test(whole.replace(STRINGS_AND_COMMENTS, ""));
}
