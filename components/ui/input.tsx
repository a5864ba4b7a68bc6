import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input autoComplete="off" className={clsx("control h-7", className)} {...props} />;
}

/** It grows with its text: bound it with `min-h-*` and `max-h-*`. */
export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea
      className={clsx("control field-sizing-content block w-full resize-none py-1.5", className)}
      {...props}
    />
  );
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return <select className={clsx("control h-7 truncate", className)} {...props} />;
}
