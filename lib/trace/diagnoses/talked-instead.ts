import type { Check } from "./diagnosis";

/** The loop and the transcript reader both log a notice. It is not reported if a call follows it. */
export const talkedInstead: Check = {
  kind: "talked-instead",
  title: "Talked instead of calling",
  find({ timeline, calls }) {
    const lastCall = calls.at(-1)?.start.step ?? 0;
    for (const row of timeline.rows) {
      if (row.kind !== "step" || row.start.step < lastCall) continue;
      const leaked = row.notices.find(({ kind }) => kind === "call-as-text");
      if (!leaked && !row.notices.some(({ kind }) => kind === "described-call")) continue;
      return [
        {
          row,
          message: `The model ${leaked ? "wrote a call as text" : "announced a call"}, and the turn ended without it.`,
          advice: leaked
            ? leaked.message
            : "Tell it in the system prompt to call tools without announcing them, or require a call in the first step.",
          heuristic: true,
          guard: "nudge",
        },
      ];
    }
    return [];
  },
};
