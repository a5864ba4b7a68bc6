import { existsSync } from "node:fs";
import { readEnvironment } from "@/lib/server/config";
import { environmentKeys } from "@/lib/server/keys/environment-keys";
import { mockFileOf } from "@/lib/trace/mock-file";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { readMocksFile } from "../input/read-mocks";
import { plain } from "./terminal";
import { writeText } from "./write-text";

/** Adds what real handlers answered to the file, which is made if it is not there. */
export async function saveMocks(
  path: string,
  runs: Parameters<typeof mockFileOf>[0],
): Promise<void> {
  const earlier = existsSync(path) ? await readMocksFile(path) : {};
  const secrets = environmentKeys(readEnvironment()).map(({ key }) => key);
  const file = await mockFileOf(runs, secrets, earlier);
  const count = Object.values(file).flat().length;
  if (count === 0) {
    console.error(plain(`warning: No real handler answered, so ${path} was not written.`));
    return;
  }
  await writeText(path, `${stringifyJson(file, 2)}\n`);
  console.error(plain(`${path} now has ${plural(count, "result")}. Use them with --mocks.`));
}
