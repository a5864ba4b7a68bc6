import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Header } from "@/components/shell/header";
import { NoProjects } from "@/components/shell/no-projects";
import { getWhetstone } from "./whetstone";

export default async function HomePage(): Promise<ReactNode> {
  const { projects } = await getWhetstone();
  const [latest] = await projects.list();
  if (latest) redirect(`/p/${latest.id}`);
  return (
    <>
      <Header />
      <NoProjects examples={await projects.examples()} />
    </>
  );
}
