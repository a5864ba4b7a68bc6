import { headers } from "next/headers";
import { notFound } from "next/navigation";
import { connection } from "next/server";
import type { Whetstone } from "@/lib/server/whetstone";
import { isInputError } from "@/lib/utils/errors";

/** The Whetstone that `whetstone serve` started. Waiting for it keeps a page from being prerendered. */
export async function getWhetstone(): Promise<Whetstone> {
  await connection();
  if (!globalThis.whetstone) throw new Error("Start the app with `npm start` or `npm run dev`.");
  return globalThis.whetstone;
}

/** Whether this visitor may use the workbench. Only share links and sign-in are open to others. */
export async function hasAccess(): Promise<boolean> {
  return (await getWhetstone()).access.isSignedIn((await headers()).get("cookie"));
}

/** For `.catch` in a page: shows the "not found" page if the address names nothing that exists. */
export function showNotFound(error: unknown): never {
  if (isInputError(error)) notFound();
  throw error;
}
