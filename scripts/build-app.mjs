import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, gzipSync } from "node:zlib";
import { run } from "./shell.mjs";

run("next build", { NEXT_TELEMETRY_DISABLED: "1" });

// Compressed once, here: smaller than Next's gzip, and no work for the server.
const assets = readdirSync(".next/static", { recursive: true })
  .filter((name) => /\.(js|css)$/.test(name))
  .map((name) => join(".next/static", name));
await Promise.all(
  assets.map(async (path) => {
    const bytes = readFileSync(path);
    writeFileSync(`${path}.gz`, gzipSync(bytes));
    writeFileSync(`${path}.br`, await promisify(brotliCompress)(bytes));
  }),
);
