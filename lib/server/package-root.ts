import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The same folder whether this code runs from source or from the bundle. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve("#root/package.json"));
