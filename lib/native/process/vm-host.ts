// The sandbox's code for tools inside functions runs here too, and asks its host for this one service.
import { join } from "node:path";
import { constants, runInThisContext } from "node:vm";
import { locationIn } from "@/lib/sandbox/location";

let root = "";

export function compileFrom(folder: string): void {
  root = folder;
}

Object.assign(globalThis, {
  hostCompile(code: string, name: string): unknown {
    const { file = "", line = 1 } = locationIn(name) ?? {};
    return runInThisContext(code, {
      filename: join(root, file),
      lineOffset: line - 1,
      importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    });
  },
});
