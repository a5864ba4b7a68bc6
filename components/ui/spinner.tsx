import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export function Spinner({
  label = "Loading",
  className,
}: {
  label?: string;
  className?: string;
}): ReactNode {
  return (
    <LoaderCircle
      role="img"
      aria-label={label}
      className={clsx("motion-safe:animate-spin", className)}
    />
  );
}
