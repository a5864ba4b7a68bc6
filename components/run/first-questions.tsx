import { Play, Radio } from "lucide-react";
import type { ReactNode } from "react";
import { MatcherNotice } from "@/components/model/matcher-notice";
import { useProject } from "@/components/project/store";
import { useAgentActivity } from "@/components/recorder/use-agent-activity";
import { EmptyState } from "@/components/ui/empty-state";

export function FirstQuestions({ onAsk }: { onAsk: (prompt: string) => void }): ReactNode {
  const questions = useProject(({ project }) => project.questions);
  if (useAgentActivity().command && questions.length === 0) {
    return (
      <EmptyState icon={<Radio />} title="Waiting for your agent">
        When it asks its model something, the run appears here, and its tools join the project.
      </EmptyState>
    );
  }
  return (
    <div className="m-auto flex w-full max-w-md flex-col gap-3 py-8">
      <h2 className="font-semibold text-lg">
        {questions.length > 0 ? "Ask a question" : "Ask the question that goes wrong"}
      </h2>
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
      <MatcherNotice>The matcher only ranks words.</MatcherNotice>
    </div>
  );
}
