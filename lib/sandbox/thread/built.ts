import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Image } from "./messages";

/** A file that the build made for the sandbox. */
export function built(name: string): Buffer<ArrayBuffer> {
  return readFileSync(createRequire(import.meta.url).resolve(`#dist/sandbox/${name}`));
}

/** A guest that has run this bundle already. */
export function builtImage(bundle: string): Image {
  const layout: Omit<Image, "pages"> = JSON.parse(built(`${bundle}.layout`).toString());
  return { ...layout, pages: new Uint8Array(built(`${bundle}.pages`)).buffer };
}
