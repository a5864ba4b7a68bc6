import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { hasAccess } from "@/app/whetstone";
import { buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Mark } from "@/components/ui/mark";

export const metadata: Metadata = { title: "Sign in" };

const PROBLEMS = new Map([
  ["wrong", "That is not this server's access token."],
  ["blocked", "Too many wrong tokens. Wait a minute, then try again."],
]);

type Props = { searchParams: Promise<{ problem?: string; next?: string }> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  if (await hasAccess()) redirect("/");
  const { problem = "", next = "/" } = await searchParams;
  return (
    <main className="grid min-h-0 grow place-items-center overflow-auto p-6">
      <form method="post" action="/sign-in" className="flex w-full max-w-xs flex-col gap-4">
        <h1 className="flex items-center gap-2 font-semibold text-lg">
          <Mark /> Sign in to Whetstone
        </h1>
        <input type="hidden" name="next" value={next} />
        <Field
          label="Access token"
          hint="Whoever runs this server set it as WHETSTONE_ACCESS_TOKEN."
          error={PROBLEMS.get(problem)}
        >
          <Input type="password" name="token" autoComplete="current-password" required autoFocus />
        </Field>
        <button type="submit" className={buttonClass({ variant: "primary" })}>
          Sign in
        </button>
      </form>
    </main>
  );
}
