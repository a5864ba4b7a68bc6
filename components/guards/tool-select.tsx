import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/input";
import type { ToolSpec } from "@/lib/domain/tool";

type Props = Omit<ComponentProps<"select">, "value" | "onChange"> & {
  tools: Pick<ToolSpec, "id" | "name">[];
  /** The label of the choice of no tool, if that is allowed. */
  none?: string;
  value: string | undefined;
  onChange: (toolId: string | undefined) => void;
};

export function ToolSelect({ tools, none, value, onChange, ...props }: Props): ReactNode {
  const missing = value !== undefined && !tools.some(({ id }) => id === value);
  return (
    <Select
      options={tools.map(({ id, name }) => [id, name])}
      value={value ?? ""}
      onChange={({ target }) => onChange(target.value || undefined)}
      {...props}
    >
      {none && <option value="">{none}</option>}
      {missing && <option value={value}>{value} (missing)</option>}
    </Select>
  );
}
