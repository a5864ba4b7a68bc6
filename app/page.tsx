import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Header } from "@/components/shell/header";
import { NoProjects } from "@/components/shell/no-projects";
import { getWhetstone } from "./whetstone";

export default async function HomePage(): Promise<ReactNode> {
  const { api } = await getWhetstone();
  const [latest] = await api.projects.list();
  if (latest) redirect(`/p/${latest.id}`);
  return (
    <>
      <Header />
      <NoProjects examples={await api.projects.examples()} />
    </>
  );
}
