import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { getWhetstone, hasAccess, showNotFound } from "@/app/whetstone";
import { LongSharedRun } from "@/components/share/long-shared-run";
import { SharedRun } from "@/components/share/shared-run";

type Props = { params: Promise<{ token: string }> };

const openShare = cache(async (token: string) =>
  (await getWhetstone()).api.shared.landing({ token }),
);

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const card = (await openShare((await params).token).catch(() => undefined))?.card;
  if (!card) return { title: "Shared run" };
  return { ...card, openGraph: { ...card, siteName: "Whetstone" } };
}

export default async function SharePage({ params }: Props): Promise<ReactNode> {
  const { token } = await params;
  const { conversation } = await openShare(token).catch(showNotFound);
  const props = { token, canFork: await hasAccess() };
  if (!conversation) return <LongSharedRun {...props} />;
  return <SharedRun {...props} conversation={conversation} />;
}
