import { z } from "zod";
import { isSignInEntry } from "@/lib/domain/mcp-sign-in";
import { KeyEntry, SecretEntry } from "@/lib/domain/network-access";
import { operation } from "./operation";

/** The API keys of model providers. No operation returns one. */
export const keys = {
  list: operation.output(z.array(KeyEntry)).handler(({ context }) => context.keys.list()),

  set: operation
    .input(z.object({ origin: z.string(), key: z.string() }))
    .output(z.void())
    .handler(({ context, input }) => context.keys.set(input.origin, input.key)),

  remove: operation
    .input(z.object({ origin: z.string() }))
    .output(z.void())
    .handler(({ context, input }) => context.keys.remove(input.origin)),
};

/** The secrets of tools. No operation returns a value. */
export const secrets = {
  list: operation
    .output(z.array(SecretEntry))
    .handler(async ({ context }) =>
      (await context.secrets.all())
        .filter((secret) => !secret.isPublic && !isSignInEntry(secret, "begun"))
        .map(({ name, scope }) => ({ name, scope })),
    ),

  set: operation
    .input(SecretEntry.extend({ value: z.string() }))
    .output(z.void())
    .handler(({ context, input }) => context.secrets.set(input)),

  remove: operation
    .input(SecretEntry)
    .output(z.void())
    .handler(({ context, input }) => context.secrets.remove(input)),
};

export const session = {
  /** Like every operation it answers 401 without a session, which is all that a page wants to know. */
  check: operation
    .route({ method: "GET", path: "/api/session" })
    .output(z.object({}))
    .handler(() => ({})),
};
