import type { ComponentProps, ReactNode } from "react";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => unknown };

/** A form that is handled in the page, so submitting it loads no other. */
export function Form({ onSubmit, ...props }: Props): ReactNode {
  const submit: ComponentProps<"form">["onSubmit"] = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return <form onSubmit={submit} {...props} />;
}
