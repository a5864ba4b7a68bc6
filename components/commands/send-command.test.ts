import { expect, onTestFinished, test, vi } from "vitest";
import { sendCommand } from "@/components/keyboard/send-command";
import { usePending } from "@/components/keyboard/use-command";

test("a command waits its own full time for a taker, and then lapses", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  sendCommand("share");
  vi.advanceTimersByTime(9_000);
  sendCommand("run-cases");
  vi.advanceTimersByTime(9_000);
  expect(usePending.getState().command).toBe("run-cases");
  vi.advanceTimersByTime(1_000);
  expect(usePending.getState().command).toBeUndefined();
});
