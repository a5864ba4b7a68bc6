import { lazy, type ReactNode, Suspense } from "react";
import { useProject } from "@/components/project/store";

const RealModelOffer = lazy(() => import("./real-model-offer"));

/** While the project's model is the matcher, says what that means here, and offers a real one. */
export function MatcherNotice({ children }: { children: string }): ReactNode {
  if (useProject(({ project }) => project.model.provider !== "builtin")) return null;
  return (
    <section aria-label="Use a real model" className="flex flex-col gap-2">
      <p className="text-pretty text-faint text-xs">{children} Use a real model:</p>
      <div className="min-h-6">
        <Suspense>
          <RealModelOffer />
        </Suspense>
      </div>
    </section>
  );
}
