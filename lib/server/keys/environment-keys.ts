import type { ModelSettings } from "@/lib/domain/model";
import { originOf, PROVIDERS } from "@/lib/models/providers";
import type { Environment } from "../config";

export type BoundKey = { origin: string; key: string; variable?: string };

/** Each provider's usual variable, bound to the origin of that provider's own API. */
export function environmentKeys(environment: Environment): BoundKey[] {
  const keys = Object.values(PROVIDERS).flatMap(({ keyVariable: variable, baseUrl }) => {
    const key = variable && environment[variable]?.trim();
    return key && baseUrl ? [{ origin: new URL(baseUrl).origin, key, variable }] : [];
  });
  return [...new Map(keys.map((each) => [each.origin, each])).values()];
}

export function keyFor(settings: ModelSettings, keys: BoundKey[]): string | undefined {
  return keys.find(({ origin }) => origin === originOf(settings))?.key;
}
