import type { ReactNode } from "react";

type Props = {
  icon?: ReactNode;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
};

export function EmptyState({ icon, title, children, action }: Props): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-1 px-4 py-10 text-center">
      {icon && (
        <div className="mb-2 grid size-9 place-items-center rounded-lg border bg-canvas text-muted [&_svg]:size-4">
          {icon}
        </div>
      )}
      <p className="font-medium text-base">{title}</p>
      {children && <div className="wrap-anywhere text-pretty text-muted">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
