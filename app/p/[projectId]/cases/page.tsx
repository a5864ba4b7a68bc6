import type { Metadata } from "next";

export { CasesPage as default } from "@/components/cases/cases-page";

export const metadata: Metadata = { title: "Cases" };
