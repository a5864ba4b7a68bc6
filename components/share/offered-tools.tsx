import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { Callout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import { ToolList } from "./tool-list";

export default function OfferedTools({ token }: { token: string }): ReactNode {
  const { data: tools, error } = useQuery(queries.shared.tools.queryOptions({ input: { token } }));
  if (error) return <Callout tone="failure">{error.message}</Callout>;
  if (!tools) return <Spinner className="text-faint" />;
  return <ToolList tools={tools} />;
}
