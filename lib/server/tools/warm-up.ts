import { setImmediate } from "node:timers/promises";
import { isDocument } from "@/lib/sandbox/is-document";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import type { Projects } from "../projects/projects";

/** Hands the latest project's code to a sandbox thread, and does not wait for its tools. */
export async function warmUp(projects: Projects, sandbox: Sandbox): Promise<void> {
  const [latest] = await projects.list();
  if (!latest) return;
  const { sources } = await projects.require(latest.id);
  const code = sources.filter(({ files }) => !files.every(isDocument));
  await Promise.all(code.map(sandbox.prepare));
  compileSources(code, sandbox).catch(() => {});
  // The pool hands out work one event-loop turn after it is requested.
  await setImmediate();
  await setImmediate();
}
