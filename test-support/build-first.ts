import { execFileSync } from "node:child_process";

/** The sandbox thread, the command line and the offline viewer run from `dist/`, in tests as for users. */
export function setup(): void {
  for (const script of ["scripts/build-lib.mjs", "scripts/build-viewer.mjs"]) {
    execFileSync(process.execPath, [script], { stdio: "inherit" });
  }
}
