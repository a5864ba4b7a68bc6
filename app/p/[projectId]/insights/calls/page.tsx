import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CallLogPage } from "@/components/insights/call-log-page";
import { Outcome } from "@/lib/domain/event";

export const metadata: Metadata = { title: "Call log" };

export default function Page(): ReactNode {
  return <CallLogPage classes={Outcome.exclude(["ok"]).options} />;
}
