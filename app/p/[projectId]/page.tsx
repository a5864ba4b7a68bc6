import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunPanel } from "@/components/run/run-panel";
import { Workbench } from "@/components/workbench/workbench";

export const metadata: Metadata = { title: "Workbench" };

export default function WorkbenchPage(): ReactNode {
  return <Workbench conversation={<RunPanel />} />;
}
