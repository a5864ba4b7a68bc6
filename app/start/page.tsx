import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { Header } from "@/components/shell/header";
import { StartScreen } from "@/components/shell/start-screen";

export const metadata: Metadata = { title: "New project" };

export default async function StartPage(): Promise<ReactNode> {
  const { api } = await getWhetstone();
  const [projects, examples, exampleId] = await Promise.all([
    api.projects.list(),
    api.projects.examples(),
    api.projects.unusedExample(),
  ]);
  const id = projects.find((each) => each.id !== exampleId)?.id;
  const latest = id && { id, model: (await api.projects.get({ id })).project.model };
  return (
    <>
      <Header>{latest ? undefined : <span className="grow" />}</Header>
      <StartScreen examples={examples} exampleId={exampleId} latest={latest || undefined} />
    </>
  );
}
