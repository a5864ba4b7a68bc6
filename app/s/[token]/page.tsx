import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone, hasAccess } from "@/app/whetstone";
import { SharedRun } from "@/components/share/shared-run";

export const metadata: Metadata = { title: "Shared run", robots: { index: false } };

type Props = { params: Promise<{ token: string }> };

export default async function SharePage({ params }: Props): Promise<ReactNode> {
  const { token } = await params;
  const conversation = await (await getWhetstone()).shares.open(token);
  if (!conversation) notFound();
  return <SharedRun token={token} conversation={conversation} canFork={await hasAccess()} />;
}
