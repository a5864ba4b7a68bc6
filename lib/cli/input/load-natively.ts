// The one place where code is handed to Node. It gets only what was just read from the TOOLS of a command.
import { hash } from "node:crypto";
import { CODE_FILE } from "@/lib/domain/imports";
import type { WatchedRuntime } from "@/lib/native/native-runtime";
import { contentKey, type Sandbox } from "@/lib/sandbox/sandbox";
import { readEnvironment } from "@/lib/server/config";
import type { DiskSource } from "@/lib/server/projects/follow-file";
import { wantsNative } from "../flags/native-flag";

type Load = { read: string; count: number; disk: DiskSource; runtime: WatchedRuntime };

/** The latest load of each file or group. */
const loads = new Map<string, Load>();

const placeOf = ({ root, source }: DiskSource): string =>
  [root, source.group?.name ?? source.files[0]?.path].join("\n");

/** With `--native`, makes the sandbox hand this source to Node. It is loaded again if its files have changed. */
export async function loadNatively(given: DiskSource, sandbox: Sandbox): Promise<DiskSource> {
  if (!wantsNative() || !CODE_FILE.test(given.source.files[0]?.path ?? "")) return given;
  const { createNativeRuntime } = await import("@/lib/native/native-runtime");
  const { native: _, ...source } = given.source;
  const [place, read] = [placeOf(given), contentKey(source)];
  let load = loads.get(place);
  if (load?.read !== read || load.runtime.isOutdated()) {
    // The old process may hold a port or a lock that the new one needs.
    load?.runtime.retire();
    const count = (load?.count ?? 0) + 1;
    const native = `${hash("sha256", place).slice(0, 12)}-${count}`;
    const disk = { ...given, source: { ...source, native } };
    load = { read, count, disk, runtime: createNativeRuntime(disk, readEnvironment()) };
    loads.set(place, load);
  }
  sandbox.attach(load.disk.source, load.runtime);
  return load.disk;
}

/** Whether a file that this source loaded natively has been saved since. */
export function isOutdated(disk: DiskSource): boolean {
  return loads.get(placeOf(disk))?.runtime.isOutdated() ?? false;
}
