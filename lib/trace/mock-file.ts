import { hasInjectedFault } from "@/lib/domain/call-tracker";
import type { MockFile } from "@/lib/domain/mock-file";
import type { Run } from "@/lib/domain/run";
import { uniqueBy } from "@/lib/utils/collections";
import { canonicalJson } from "@/lib/utils/json";
import { createResultCollector, mostSpecificFirst } from "./recorded-results";
import { maskKeys, maskValue } from "./share/mask";

type Recorded = Pick<Run, "events" | "setup">;

/**
 * What real handlers answered in these runs, added to an earlier file. People commit the file, so
 * keys in it are masked.
 */
export async function mockFileOf(
  runs: Iterable<Recorded> | AsyncIterable<Recorded>,
  secrets: string[],
  earlier: MockFile = {},
): Promise<MockFile> {
  const results = createResultCollector(Infinity, (call) => !call.mock && !hasInjectedFault(call));
  const ids = new Set(Object.keys(earlier));
  for await (const { events, setup } of runs) {
    // An id stays the same if a run has renamed the tool.
    const tools = setup.tools.map((tool) => ({ ...tool, name: tool.id }));
    results.add({ events, setup: { ...setup, tools } });
    for (const { id } of tools) ids.add(id);
  }
  const mask = maskKeys(secrets);
  const known = new Map(Object.entries(earlier));
  const entries = [...ids].sort().map((id) => {
    const fresh = maskValue(results.mockOf(id)?.byArguments ?? [], mask);
    const all = [...fresh, ...(known.get(id) ?? [])];
    return [
      id,
      mostSpecificFirst(uniqueBy(all, (entry) => canonicalJson(entry.arguments))),
    ] as const;
  });
  return Object.fromEntries(entries.filter(([, answers]) => answers.length > 0));
}
