import { howOften, mistakes, nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

export const inventedTool: Check = {
  kind: "invented-tool",
  title: "Invented tool",
  find: ({ calls }) =>
    mistakes(calls, "unknown-tool").map(({ row, all }) => ({
      row,
      message: `The model called ${nameOf(row)}${howOften(all)}, and was offered no such tool.`,
      advice:
        "See whether the system prompt or a description mentions that name. If a real tool does the job, use these words in its description.",
      guard: "nearestNames",
    })),
};
