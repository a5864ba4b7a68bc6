import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";

export function SignOut(): ReactNode {
  return (
    <form method="post" action="/sign-out" className="mt-4 flex items-start justify-between gap-4">
      <div>
        <h2 className="font-semibold text-lg">Session</h2>
        <p className="mt-1 max-w-prose text-muted">
          Signing out ends this browser's session. Other people and scripts stay signed in.
        </p>
      </div>
      <button type="submit" className={buttonClass({})}>
        <LogOut />
        Sign out
      </button>
    </form>
  );
}
