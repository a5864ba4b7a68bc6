import { Play, Radio } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { useProject } from "@/components/project/store";
import { ConnectAgentButton } from "@/components/recorder/connect-agent-button";
import { useAgentActivity } from "@/components/recorder/use-agent-activity";
import { offerTranscripts } from "@/components/transcripts/offer";
import { EmptyState } from "@/components/ui/empty-state";

const RealModelOffer = lazy(() => import("@/components/model/real-model-offer"));

export function FirstQuestions({ onAsk }: { onAsk: (prompt: string) => void }): ReactNode {
  const questions = useProject(({ project }) => project.questions);
  const builtin = useProject(({ project }) => project.model.provider === "builtin");
  if (useAgentActivity().command && questions.length === 0) {
    return (
      <EmptyState icon={<Radio />} title="Waiting for your agent">
        When it asks its model something, the run appears here, and its tools join the project.
      </EmptyState>
    );
  }
  return (
    <div className="m-auto flex w-full max-w-md flex-col gap-4 py-8">
      <div>
        <h2 className="font-semibold text-lg">Ask a question, and watch the loop</h2>
        <p className="mt-1 text-pretty text-muted">
          Each model step and tool call appears on a timeline. If the wrong tool is picked, edit a
          description and try again.
        </p>
      </div>
      {questions.length > 0 && (
        <ul aria-label="Questions to try" className="divide-y overflow-hidden rounded-lg border">
          {questions.map((question) => (
            <li key={question}>
              <button
                type="button"
                onClick={() => onAsk(question)}
                className="group wrap-anywhere flex w-full items-center justify-between gap-3 px-3 py-2 text-left -outline-offset-2 hover:bg-hover"
              >
                {question}
                <Play className="text-faint group-hover:text-accent" />
              </button>
            </li>
          ))}
        </ul>
      )}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <ConnectAgentButton />
        <p className="text-muted text-xs">See its real tools and runs here, live.</p>
      </div>
      <p className="text-muted text-xs">
        Did it go wrong in production?{" "}
        <button type="button" className="link" onClick={() => offerTranscripts()}>
          Paste the transcript
        </button>
      </p>
      {builtin && (
        <section aria-label="Use a real model" className="flex flex-col gap-2 border-t pt-3">
          <p className="text-pretty text-faint text-xs">
            The built-in matcher is no LLM: it only ranks your tools' words. Use a real model:
          </p>
          <div className="min-h-6">
            <Suspense>
              <RealModelOffer />
            </Suspense>
          </div>
        </section>
      )}
    </div>
  );
}
