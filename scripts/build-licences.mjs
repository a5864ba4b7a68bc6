// Writes dist/third-party-licences.txt: the licence of every package whose code is in the build.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BUNDLES } from "./bundles.mjs";

/** Next and Tailwind put these in the pages themselves, with no import that esbuild could follow. */
const ADDED_TO_PAGES = [
  "next",
  "react",
  "react-dom",
  "scheduler",
  "tailwindcss",
  "@fontsource-variable/inter",
  "@fontsource-variable/jetbrains-mono",
];

/** The pages and the offline viewer. Other tools build them, so this only finds what they import. */
const PAGES = {
  entryPoints: ["app/**/*.ts", "app/**/*.tsx", "components/share/offline/main.tsx"],
  outdir: "dist",
  bundle: true,
  platform: "node",
  mainFields: ["module", "main"],
  external: ["next", "*.css", "#dist/*", "#root/*"],
};

async function packageFoldersIn(bundle) {
  const { metafile } = await build({ ...bundle, metafile: true, write: false });
  return Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(
    readFileSync(join(folder, "package.json"), "utf8"),
  );
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, but states no licence.`);
  const by = author ? `, by ${author.name ?? author}` : "";
  const link = `The package has no licence file. The text is at https://spdx.org/licenses/${license}`;
  return `${name} ${version} (${license ?? "see below"})${by}\n\n${texts.join("\n\n") || link}`;
}

const folders = [
  ...(await Promise.all([...BUNDLES, PAGES].map(packageFoldersIn))).flat(),
  ...ADDED_TO_PAGES.map((name) => `node_modules/${name}`),
];
const notices = [...new Set([...new Set(folders)].map(noticeOf))].sort();
writeFileSync(
  "dist/third-party-licences.txt",
  ["Whetstone's build includes code of these packages.", ...notices].join(
    `\n\n${"=".repeat(80)}\n`,
  ),
);
