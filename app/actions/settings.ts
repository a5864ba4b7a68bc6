"use server";

import { attempt } from "@/app/whetstone";
import type { KeyEntry } from "@/lib/domain/network-access";
import type { Result } from "@/lib/utils/result";

export async function listKeys(): Promise<Result<KeyEntry[]>> {
  return attempt(({ keys }) => keys.list());
}

export async function setKey(origin: string, key: string): Promise<Result<void>> {
  return attempt(({ keys }) => keys.set(origin, key));
}

export async function removeKey(origin: string): Promise<Result<void>> {
  return attempt(({ keys }) => keys.remove(origin));
}
