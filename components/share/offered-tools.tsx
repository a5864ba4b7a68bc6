import type { ReactNode } from "react";
import { useRequest } from "@/components/api/use-request";
import { Callout } from "@/components/ui/callout";
import { Spinner } from "@/components/ui/spinner";
import type { ToolSpec } from "@/lib/domain/tool";
import { ToolList } from "./tool-list";

export default function OfferedTools({ url }: { url: string }): ReactNode {
  const { value: tools, error } = useRequest<ToolSpec[]>(url);
  if (error) return <Callout tone="failure">{error}</Callout>;
  if (!tools) return <Spinner className="text-faint" />;
  return <ToolList tools={tools} />;
}
