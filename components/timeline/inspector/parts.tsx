import type { ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { InlineCode } from "@/components/ui/inline-code";
import type { Json } from "@/lib/domain/json";
import type { Flag } from "@/lib/trace/timeline/flags";
import { FlagBadge } from "../flag-badge";

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <h4 className="eyebrow">{title}</h4>
      {children}
    </section>
  );
}

/** Text is shown as the model reads it, without quotes or escapes. */
export function Value({ title, value }: { title: string; value: Json }): ReactNode {
  return (
    <Section title={title}>
      <CodeBlock
        label={title}
        className="max-h-96"
        {...(typeof value === "string" && value !== "" ? { text: value } : { value })}
      />
    </Section>
  );
}

/** A fact without a value is left out. */
export function Facts({ facts }: { facts: Record<string, string | undefined> }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-6 gap-y-1.5 text-xs">
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== undefined && (
            <div key={name} className="min-w-0">
              <dt className="text-faint">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Flags({ flags }: { flags: Flag[] }): ReactNode {
  if (flags.length === 0) return null;
  return (
    <ul className="flex flex-col gap-1.5">
      {flags.map((flag, index) => (
        <li key={index} className="wrap-anywhere">
          <span className="mr-1.5 inline-flex max-w-full align-middle">
            <FlagBadge flag={flag} />
          </span>
          <InlineCode text={flag.message?.slice(0, 5_000) ?? ""} />
        </li>
      ))}
    </ul>
  );
}
