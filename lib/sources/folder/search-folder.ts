// The first half of finding tools, which needs no parser and so also runs in the browser.
import type { SearchedFolder } from "@/lib/domain/folder-search";
import { CODE_FILE } from "@/lib/domain/imports";
import { OTHER_LANGUAGE_FILE } from "@/lib/domain/other-languages";
import type { Folder } from "./folder";
import { BUILD_FOLDERS, listFiles } from "./list-files";
import { createModuleReader, type ModuleReader } from "./read-modules";

const TEST_FOLDERS =
  /^(tests?|e2e|evals?|fixtures|cypress|test-(utils|support|helpers)|__(tests|mocks|fixtures|snapshots)__)$/;
const TEST_FILES = /[._](test|spec|e2e|eval|bench|stories)\.\w+$|^test_.*\.py$|^promptfooconfig\b/;
const DOCUMENT_FILE = /\.(json[c5l]?|ya?ml)$/i;
const NOT_TOOL_LISTS = /^(package|[jt]sconfig.*|.*[-.]lock)\.\w+$/;

const OFFERS_OR_DEFINES =
  /\b(tools|functions|parameters\w*)["']?\s*[:,}]|(tool(s|task)?|zod\w*Function|server|mcp\w*)\s*[(<]|extends [\w.]*(Tool|Server)\b|(tool|server) as |input_?schema/i;
const IS_TOOL_LIST =
  /\b(inputSchema|input_schema)"?\s*:|\bparameters"?\s*:\s*(\{|\n\s*(type|properties):)/;
const IS_OTHER_DOCUMENT =
  /^[\s{]*"?(format"?:\s*"whetstone-|openapi|swagger)|"?\b(role|openapi)"?\s*:\s*"?(user|\d)/;
const HAS_TOOLS_ELSEWHERE =
  /^\s*(@(\w+\.)?(function_tool|tool|tool_plain|list_tools|beta_tool|Tool)\b|#\[tool\b|\[McpServerTool)|\b(bind_tools|FunctionTool|StructuredTool|NewTool|AddTool)\b|\btools\s*=\s*[[\w]/m;

export type SearchProgress = (read: number, total: number) => void;

/** Whether code is worth parsing. It says yes to whatever `findSites` and `findOffers` could match. */
export function mayHaveTools(code: string): boolean {
  return (
    OFFERS_OR_DEFINES.test(code) ||
    (/\bdescription\b/.test(code) && /schema|\b(args|execute)\b/i.test(code))
  );
}

function isCandidate(path: string, text: string): boolean {
  if (CODE_FILE.test(path)) return mayHaveTools(text);
  return DOCUMENT_FILE.test(path) && IS_TOOL_LIST.test(text) && !IS_OTHER_DOCUMENT.test(text);
}

/** A package is often built twice, and the copy for CommonJS would double its tools. */
function withoutCopies(paths: string[]): string[] {
  const all = new Set(paths);
  const originalsOf = (path: string): string[] => [
    path.replace(/\.cjs$/, ".js"),
    path.replace(/\.c?js$/, ".mjs"),
    path.replace(/\/(cjs|commonjs)\//, "/esm/"),
  ];
  return paths.filter((path) => !originalsOf(path).some((one) => one !== path && all.has(one)));
}

function listSources({ folder }: ModuleReader, start: string, builds: boolean): Promise<string[]> {
  return listFiles(folder, start, {
    entersFolder: (name) => !TEST_FOLDERS.test(name) && (builds || !BUILD_FOLDERS.test(name)),
    takesFile: (name) =>
      [CODE_FILE, DOCUMENT_FILE, OTHER_LANGUAGE_FILE].some((kind) => kind.test(name)) &&
      !TEST_FILES.test(name) &&
      !NOT_TOOL_LISTS.test(name),
  });
}

/** Reads the files in a folder that may have tools. With `builds`, also those in `dist` and `build`. */
export async function searchFolder(
  folder: Folder,
  start: string,
  { builds = false, onProgress }: { builds?: boolean; onProgress?: SearchProgress } = {},
): Promise<SearchedFolder> {
  const reader = createModuleReader(folder);
  const paths = withoutCopies(await listSources(reader, start, builds));
  let read = 0;
  const texts = await Promise.all(
    paths.map(async (path) => {
      const text = await reader.textOf(path);
      onProgress?.(++read, paths.length);
      return text ?? "";
    }),
  );
  const candidates = paths.filter((path, at) => isCandidate(path, texts[at] ?? ""));
  return {
    start,
    candidates,
    files: await reader.withImports(candidates),
    otherLanguages: paths.filter(
      (path, at) => OTHER_LANGUAGE_FILE.test(path) && HAS_TOOLS_ELSEWHERE.test(texts[at] ?? ""),
    ),
    searched: paths.length,
    warnings: [...reader.warnings],
  };
}
