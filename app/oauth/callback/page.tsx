import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { Mark } from "@/components/ui/mark";
import { resultOf } from "@/lib/utils/result";

export const metadata: Metadata = { title: "Sign in to an MCP server" };

type Props = { searchParams: Promise<Record<string, string>> };

/** Where an MCP server's sign-in page sends the browser. The workbench is still open in the first tab. */
export default async function SignInCallbackPage({ searchParams }: Props): Promise<ReactNode> {
  const { api } = await getWhetstone();
  const result = await resultOf(api.connections.finishSignIn({ ...(await searchParams) }));
  return (
    <main className="grid min-h-0 grow place-items-center overflow-auto p-6">
      <div className="flex w-full max-w-sm flex-col gap-2">
        <h1 className="flex items-center gap-2 font-semibold text-lg">
          <Mark /> {result.ok ? "Signed in" : "Not signed in"}
        </h1>
        <p className="wrap-anywhere text-muted">
          {result.ok
            ? `Whetstone can now use ${result.value}. You can close this tab.`
            : result.error}
        </p>
      </div>
    </main>
  );
}
