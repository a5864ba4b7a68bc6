"use client";

import NextLink, { useLinkStatus } from "next/link";
import { useRouter } from "next/navigation";
import { type ComponentProps, type ReactNode, useCallback, useEffect, useTransition } from "react";

/** `globals.css` draws a bar along the top of the window while the next page is on its way. */
function useProgressBar(pending: boolean): void {
  useEffect(() => {
    if (!pending) return;
    document.body.toggleAttribute("data-navigating", true);
    return () => document.body.removeAttribute("data-navigating");
  }, [pending]);
}

function LinkProgress(): ReactNode {
  useProgressBar(useLinkStatus().pending);
  return null;
}

/** Nothing is prefetched: every page is made on request, and a table holds hundreds of links. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <LinkProgress />
    </NextLink>
  );
}

/** Goes to a page as a `Link` does. */
export function useNavigate(): (href: string) => void {
  const router = useRouter();
  const [pending, start] = useTransition();
  useProgressBar(pending);
  return useCallback((href) => start(() => router.push(href)), [router]);
}
