// A published package is often one bundle, of which nearly all is other packages' code.

/** esbuild and Bun put a comment with each module's path before its code. */
const MODULE_START = /^(?=\/\/ [\w@.~-][^\s:]*\.(?:[cm]?[jt]sx?|json)\r?$)/m;
const OF_PACKAGE = /^\/\/ (\S*\/)?node_modules\//;
const ZOD_NAMESPACE =
  /^\/\/ \S*node_modules\/zod\/((?:v3|v4)\/)?(?:classic\/)?external\.[cm]?js\s+var (\w*external\w*) = \{\}/;
const INITIALISER = /^var (init_\w+) = __esm\(/gm;

function standInFor(module: string): string {
  const [, version = "", name] = module.match(ZOD_NAMESPACE) ?? [];
  const zod = name ? `import * as ${name} from "${`zod/${version}`.replace(/\/$/, "")}";` : "";
  const calls = Array.from(module.matchAll(INITIALISER), ([, init]) => `function ${init}() {}`);
  return zod + calls.join("") + module.replace(/[^\n]+/g, "");
}

/** The bundle's own code on the same lines. What it used from packages is then missing, as an import would be. */
export function withoutBundledPackages(text: string): string {
  if (!/^\/\/ \S*node_modules\//m.test(text)) return text;
  return text
    .split(MODULE_START)
    .map((module) => (OF_PACKAGE.test(module) ? standInFor(module) : module))
    .join("");
}
