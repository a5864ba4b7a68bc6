import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import StartPage from "./start/page";
import { getWhetstone } from "./whetstone";

/** A newcomer is asked what they have. Anyone else goes on where they left off. */
export default async function HomePage(): Promise<ReactNode> {
  const { api } = await getWhetstone();
  const [projects, example] = await Promise.all([
    api.projects.list(),
    api.projects.unusedExample(),
  ]);
  const latest = projects.find(({ id }) => id !== example);
  if (latest) redirect(`/p/${latest.id}`);
  return <StartPage />;
}
