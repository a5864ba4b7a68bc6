import { execFileSync } from "node:child_process";

/** The sandbox thread and the command line run from `dist/`, in tests as for users. */
export function setup(): void {
  execFileSync(process.execPath, ["scripts/build-lib.mjs"], { stdio: "inherit" });
}
