// Checks that imports run down the floors of docs/architecture.md, and never along one.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** From the lowest floor to the highest. */
const FLOORS = [
  ["lib/domain"],
  ["lib/utils"],
  ["lib/schema", "lib/similarity", "lib/sandbox", "lib/mcp"],
  ["lib/sources", "lib/models", "lib/handlers", "lib/native", "lib/trace", "lib/store"],
  ["lib/agent", "lib/lint"],
  ["lib/experiments"],
  ["lib/server"],
  ["lib/cli"],
  ["components/ui"],
  ["components/api", "components/browser", "components/charts", "components/keyboard"],
  [
    "components/project",
    "components/code",
    "components/budget",
    "components/file-import",
    "components/fixes",
  ],
  [
    "components/model",
    "components/timeline",
    "components/editor",
    "components/export",
    "components/wire",
    "components/transcripts",
    "components/why",
    "components/recorder",
  ],
  ["components/guards", "components/share", "components/similarity"],
  ["components/cases", "components/connect"],
  ["components/run", "components/experiments"],
  ["components/workbench", "components/compare", "components/insights"],
  ["components/shell"],
  ["app"],
];

/** What the browser code may take from a higher floor: server actions, and the styles. */
const FROM_APP = /^app\/(actions\b|globals\.css$)/;

const folderOf = (path) => path.match(/^(app|(lib|components)\/[^/]+)/)?.[0];
const floorOf = (folder) => FLOORS.findIndex((floor) => floor.includes(folder));

function problemsIn(file) {
  const from = folderOf(file);
  if (floorOf(from) < 0) return [`${file}: give ${from} a floor in scripts/check-floors.mjs.`];
  const imports = readFileSync(file, "utf8").matchAll(/\b(?:from |import[ (])"((?:@\/|\.)[^"]+)"/g);
  return [...imports].flatMap(([, name]) => {
    const path = name.startsWith("@/") ? name.slice(2) : posix.join(posix.dirname(file), name);
    const to = folderOf(path);
    if (!to || to === from || floorOf(to) < floorOf(from)) return [];
    if (from.startsWith("components/") && FROM_APP.test(path)) return [];
    return [`${file} imports ${name}, but ${to} is not on a lower floor than ${from}.`];
  });
}

const problems = ["app", "components", "lib"]
  .flatMap((root) =>
    readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll("\\", "/")}`),
  )
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
  .flatMap(problemsIn);
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exit(1);
