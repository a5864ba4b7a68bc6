import { expect, onTestFinished, test, vi } from "vitest";
import { createSilenceReporter } from "./report-silence";

test("a silence is reported while it lasts, and a wait for a tool is none", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const said = [];
  const take = createSilenceReporter((text) => said.push(text));
  take({ type: "step-request" });
  vi.advanceTimersByTime(4_000);
  take({ type: "step-delta" });
  vi.advanceTimersByTime(21_000);
  take({ type: "step-end" });
  vi.advanceTimersByTime(60_000);
  expect(said).toEqual([
    "The provider has been silent for 5 s.",
    "The provider has been silent for 20 s.",
  ]);
});
