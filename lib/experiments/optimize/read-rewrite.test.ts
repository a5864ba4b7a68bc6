import { expect, test } from "vitest";
import { readRewrite } from "./read-rewrite";

const GOOD = "Gives company metrics. Use this when the user asks about churn.";
const QUESTION = "What is our churn rate this quarter?";
const read = (reply) => readRewrite(reply, "get_metrics", [QUESTION]);

test.each([
  GOOD,
  `"${GOOD}"`,
  `Sure! Here is the new description:\n\n${GOOD}\n\nLet me know if that helps.`,
  `**Description:** ${GOOD}`,
  `get_metrics: ${GOOD}`,
  `get_metrics(period?: string): ${GOOD}`,
  `\`\`\`json\n${JSON.stringify({ description: GOOD })}\n\`\`\``,
  JSON.stringify({ get_metrics: GOOD }),
  JSON.stringify({
    tools: [
      { name: "other", description: "Does other things." },
      { name: "get_metrics", description: GOOD },
    ],
  }),
  `${GOOD} ${GOOD} Use this wh`,
  `${GOOD} For example: ${QUESTION}`,
])("finds the description in %j", (reply) => {
  expect(read(reply)).toEqual({ text: GOOD });
});

test.each([
  "",
  "OK",
  "The tool picks tools based on their descriptions. It is confused with tools like get_customer.",
  '{"description": "Gives comp',
  "I'm sorry, but that cannot be done.",
  "def get_metrics(period): return rows",
  "metrics ".repeat(200),
])("refuses %j", (reply) => {
  expect(read(reply)).toHaveProperty("problem");
});
