// The build runs this, so that no command or thread has to wait for QuickJS to parse Zod.
import { writeFileSync } from "node:fs";
import type { Library } from "../program/program";
import { takeImage } from "./image";
import { createMachine } from "./machine";

const BUNDLES: ("guest" | Library)[] = ["guest", "zod3", "zod4", "zod-mini"];

for (const bundle of BUNDLES) {
  const machine = await createMachine();
  for (const each of new Set(["guest", bundle])) machine.install(each);
  const { pages, ...layout } = takeImage(machine.memory);
  writeFileSync(new URL(`${bundle}.layout`, import.meta.url), JSON.stringify(layout));
  writeFileSync(new URL(`${bundle}.pages`, import.meta.url), Buffer.from(pages));
}
