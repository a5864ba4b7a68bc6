import type { Case } from "../lib/domain/case";

const SUBJECTS = {
  lookup_a: "forecast",
  lookup_b: "invoice",
  lookup_c: "recipe",
};
const FILLERS =
  `amber birch cedar delta ember fjord grove heron indigo jasper kelp lotus maple nectar
  onyx pearl quartz raven sage thistle umber violet willow xenon yarrow zephyr acorn basil`.split(
    /\s+/,
  );

/** Three tools whose descriptions say nothing, as JSON. */
export const VAGUE_TOOLS = JSON.stringify(
  Object.keys(SUBJECTS).map((name) => ({
    name,
    description: "Gets data",
    parameters: { type: "object" },
  })),
  null,
  2,
);

/** Fourteen for each tool. Every question has words that no other has. */
export const VAGUE_CASES: Case[] = Object.entries(SUBJECTS).flatMap(([tool, subject]) =>
  FILLERS.slice(0, 14).map((word, at) => ({
    id: `${tool}-${at}`,
    prompt: `What is the ${subject} for X${word}${subject} and X${FILLERS[at + 14]}${subject}?`,
    expect: [{ tool }],
  })),
);

/** What a capable rewriter would answer. */
export function goodDescription(prompt: string): string {
  const [, subject] =
    Object.entries(SUBJECTS).find(([name]) => prompt.includes(`description of ${name}`)) ?? [];
  return `Gets one ${subject}. Use this when the user asks for any ${subject}.`;
}
