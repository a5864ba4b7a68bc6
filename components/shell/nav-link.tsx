"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/navigation";

type Props = {
  href: string;
  /** Whether the pages below `href` count as this one. */
  nested?: boolean;
  title?: string;
  children: ReactNode;
};

export function NavLink({ href, nested, title, children }: Props): ReactNode {
  const path = usePathname();
  return (
    <Link
      href={href}
      title={title}
      aria-current={path === href || (nested && path.startsWith(`${href}/`)) ? "page" : undefined}
      className="flex h-7 shrink-0 items-center rounded-md px-2 font-medium text-muted hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
    >
      {children}
    </Link>
  );
}
