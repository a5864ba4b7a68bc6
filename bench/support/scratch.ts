import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "whetstone-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder that lasts until the benchmark ends. */
export const scratch = (): string => mkdtempSync(join(root, "folder-"));
