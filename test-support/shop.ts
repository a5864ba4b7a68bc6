import type { Project } from "../lib/domain/project";

export const SHOP = `import { tool } from "ai";
import { z } from "zod";
// A remark that only the source holds.
let visits = 0;
export const count_visit = tool({
  description: "Counts a visit",
  inputSchema: z.object({}),
  execute: async () => ({ visits: ++visits }),
});
export const echo = tool({
  description: "Repeats a text",
  inputSchema: z.object({ text: z.string() }),
  execute: async ({ text }) => {
    console.log(text);
    return { text };
  },
});
export const hang = tool({
  description: "Never answers",
  inputSchema: z.object({}),
  execute: () => new Promise(() => setInterval(() => {}, 1000)),
});
export const refund = tool({
  description: "Refunds an order",
  inputSchema: z.object({}),
  needsApproval: true,
  execute: async () => ({ refunded: true }),
});
`;

export const shopSources = (text = SHOP): Project["sources"] => [
  { kind: "files", id: "tools", files: [{ path: "tools.ts", text }] },
];
