import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { InlineCode } from "./inline-code";

const TONES = {
  neutral: { Icon: Info, box: "bg-hover", icon: "text-muted" },
  wait: { Icon: TriangleAlert, box: "bg-wait-soft", icon: "text-wait" },
  failure: { Icon: CircleAlert, box: "bg-failure-soft", icon: "text-failure" },
  success: { Icon: CircleCheck, box: "bg-success-soft", icon: "text-success" },
};

type Props = {
  /** `wait` is also the tone of a warning. */
  tone?: keyof typeof TONES;
  title?: ReactNode;
  /** Text whose names are in `backticks`, shown before the children. */
  message?: string;
  /** Buttons, shown after the text. */
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
};

export function Callout({
  tone = "neutral",
  title,
  message,
  action,
  className,
  children,
}: Props): ReactNode {
  const { Icon, box, icon } = TONES[tone];
  return (
    <div
      role={tone === "failure" ? "alert" : undefined}
      className={clsx("flex gap-2 rounded-md px-2.5 py-2", box, className)}
    >
      <Icon className={clsx("mt-0.75", icon)} />
      <div className="flex min-w-0 grow flex-wrap items-center gap-x-3 gap-y-1.5">
        <div className="wrap-anywhere min-w-0 grow basis-48">
          {title && <p className="font-medium">{title}</p>}
          {message && <InlineCode text={message} />}
          {children}
        </div>
        {action && <div className="-my-0.5 flex flex-wrap gap-1.5">{action}</div>}
      </div>
    </div>
  );
}

type ErrorProps = { error: Error | string | false | null | undefined; className?: string };

/** Shows nothing if there is no error. */
export function ErrorCallout({ error, className }: ErrorProps): ReactNode {
  if (!error) return null;
  const message = typeof error === "string" ? error : error.message;
  return <Callout tone="failure" className={className} message={message} />;
}
