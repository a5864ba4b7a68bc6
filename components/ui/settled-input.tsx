import { type ComponentProps, type ReactNode, useState } from "react";
import { Input } from "./input";

type Props = Omit<ComponentProps<typeof Input>, "value" | "onChange"> & {
  value: string;
  onChange: (value: string) => void;
};

/** Takes effect when the user leaves it, so that no half-typed address or name is acted on. */
export function SettledInput({ value, onChange, ...props }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();

  function commit(): void {
    if (typed !== undefined) onChange(typed.trim());
    setTyped(undefined);
  }

  return (
    <Input
      code
      {...props}
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" || key === "Escape") && commit()}
    />
  );
}
