import { Settings } from "lucide-react";
import type { ReactNode } from "react";
import { Mark } from "@/components/ui/mark";
import { Link } from "@/components/ui/navigation";
import { NavLink } from "./nav-link";
import { SessionNotice } from "./session-notice";
import { ThemeMenu } from "./theme-menu";

/** `children` are shown between the logo and the settings. */
export function Header({ children }: { children?: ReactNode }): ReactNode {
  return (
    <>
      <header className="flex min-h-11 shrink-0 items-center gap-1 border-b bg-canvas px-2 max-panes:flex-wrap max-panes:py-1.5 sm:px-3">
        <Link href="/" className="mr-1 flex shrink-0 items-center gap-2 rounded font-semibold">
          <Mark />
          <span className="max-md:sr-only">Whetstone</span>
        </Link>
        {children ?? (
          <nav className="ml-2 flex grow">
            <NavLink href="/">Workbench</NavLink>
          </nav>
        )}
        <NavLink href="/settings" title="Settings">
          <Settings />
          <span className="sr-only">Settings</span>
        </NavLink>
        <ThemeMenu />
      </header>
      <SessionNotice />
    </>
  );
}
