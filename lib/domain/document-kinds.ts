import { blankFences, withoutBom } from "./pasted-text";

const SERVERS_KEY = /"(mcpServers|servers)"\s*:\s*\{/;
const SERVER_FIELD = /"(command|url|serverUrl|httpUrl)"\s*:\s*"/;
const TOOL_FIELD = /"(input_?schema|parameters|properties)"\s*:/i;

/** Alone, or among an editor's other settings. */
export function looksLikeServers(text: string): boolean {
  if (/^[\s{]*"?mcpServers"?\s*:/.test(text)) return true;
  const isDocument = /^(\s|\/\/.*\n)*\{/.test(blankFences(text.slice(0, 2_000)));
  return isDocument && SERVERS_KEY.test(text) && SERVER_FIELD.test(text) && !TOOL_FIELD.test(text);
}

export function looksLikeOpenApi(saved: string): boolean {
  const text = blankFences(withoutBom(saved));
  return /^\s*\{/.test(text)
    ? /"(openapi|swagger)"\s*:\s*"\d/.test(text) && /"info"\s*:/.test(text)
    : /^(openapi|swagger) *: *["']?\d/m.test(text);
}
