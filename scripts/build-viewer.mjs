// Builds dist/viewer.html: the run viewer with its styles and fonts, and a place for one run.
import { hash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import tailwind from "@tailwindcss/postcss";
import { build } from "esbuild";
import postcss from "postcss";

const withTailwind = {
  name: "tailwind",
  setup({ onLoad }) {
    onLoad({ filter: /globals\.css$/ }, async ({ path }) => {
      const { css } = await postcss([tailwind()]).process(await readFile(path), { from: path });
      return { contents: css, loader: "css" };
    });
  },
};

const { outputFiles } = await build({
  entryPoints: ["components/share/offline/main.tsx"],
  outdir: "dist",
  write: false,
  bundle: true,
  minify: true,
  define: { "process.env.NODE_ENV": '"production"' },
  loader: { ".woff2": "dataurl" },
  plugins: [withTailwind],
  logLevel: "warning",
});
const output = (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;
// After a comment's opening, the HTML parser may not see the script's end.
const script = output(".js").replaceAll("<!--", "\\x3C!--");

const policy = [
  "default-src 'none'",
  `script-src 'sha256-${hash("sha256", script, "base64")}'`,
  "style-src 'unsafe-inline'",
  "img-src data:",
  "font-src data:",
];
const icon = encodeURIComponent(await readFile("public/icon.svg", "utf8"));

await writeFile(
  "dist/viewer.html",
  `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shared run · Whetstone</title>
<script type="application/json" id="whetstone-run"></script>
<link rel="icon" href="data:image/svg+xml,${icon}">
<style>${output(".css")}</style>
</head>
<body>
<noscript>This Whetstone run needs JavaScript: save the file, and open it in a browser.</noscript>
<div id="viewer" class="flex h-dvh flex-col"></div>
<script>${script}</script>
</body>
</html>
`,
);
