import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { SecretSettings } from "@/components/connect/secret-list";
import { KeySettings } from "@/components/model/key-settings";
import { AllLinks } from "@/components/share/all-links";
import { Header } from "@/components/shell/header";
import { SignOut } from "@/components/shell/sign-out";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const { api, access } = await getWhetstone();
  return (
    <>
      <Header />
      <main className="min-h-0 grow overflow-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-4 px-4 py-8">
          <div>
            <h1 className="font-semibold text-lg">API keys</h1>
            <p className="mt-1 max-w-prose text-muted">
              Each key is sent only to the address shown beside it. It stays on Whetstone's server:
              it is never shown again, and is not part of a project, a run or a link.
            </p>
          </div>
          <KeySettings initial={await api.keys.list()} />
          <SecretSettings />
          <AllLinks />
          {access.needsSignIn && <SignOut />}
        </div>
      </main>
    </>
  );
}
