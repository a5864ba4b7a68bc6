// Node runs these on its loader's thread. They are registered before tsx, which compiles what they give.
import { existsSync } from "node:fs";
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { stringifyJson } from "@/lib/utils/json";
import type { LoadPlan } from "../protocol";
import { assetText } from "./assets";

type HookData = Pick<LoadPlan, "texts" | "esModules">;

let plan: HookData;

const pathOf = (url: string): string => (url.startsWith("file:") ? fileURLToPath(url) : "");

/** A source from an earlier revision may have files that are no longer on disk. */
const isRemoved = (path: string): boolean => path in plan.texts && !existsSync(path);

export const initialize: InitializeHook<HookData> = (data) => {
  plan = data;
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  const url = URL.parse(specifier, context.parentURL)?.href ?? "";
  if (isRemoved(pathOf(url))) return { url, format: "module", shortCircuit: true };
  const found = await next(specifier, context);
  return plan.esModules.includes(pathOf(found.url)) ? { ...found, format: "module" } : found;
};

export const load: LoadHook = async (url, context, next) => {
  const path = pathOf(url);
  const asset = assetText(path, path && new URL(url).search, plan.texts[path]);
  if (asset !== undefined) {
    return {
      format: "module",
      source: `export default ${stringifyJson(asset)};`,
      shortCircuit: true,
    };
  }
  if (isRemoved(path)) return { format: "module", source: plan.texts[path], shortCircuit: true };
  const loaded = await next(url, context);
  // A CommonJS file has no source yet, since `require` reads it.
  return loaded.source && path in plan.texts ? { ...loaded, source: plan.texts[path] } : loaded;
};
