import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CallLogPage } from "@/components/insights/call-log-page";

export const metadata: Metadata = { title: "Call log" };

export default function Page(): ReactNode {
  return <CallLogPage />;
}
