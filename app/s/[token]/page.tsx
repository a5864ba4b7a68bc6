import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache, type ReactNode } from "react";
import { getWhetstone, hasAccess } from "@/app/whetstone";
import { SharedRun } from "@/components/share/shared-run";
import { unfurl } from "@/lib/trace/share/unfurl";

type Props = { params: Promise<{ token: string }> };

const openShare = cache(async (token: string) => (await getWhetstone()).shares.open(token));

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const conversation = await openShare((await params).token);
  if (!conversation) return { title: "Shared run" };
  const card = unfurl(conversation);
  return { ...card, openGraph: { ...card, siteName: "Whetstone" } };
}

export default async function SharePage({ params }: Props): Promise<ReactNode> {
  const { token } = await params;
  const conversation = await openShare(token);
  if (!conversation) notFound();
  return <SharedRun token={token} conversation={conversation} canFork={await hasAccess()} />;
}
