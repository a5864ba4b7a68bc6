import { z } from "zod";
import type { Case } from "@/lib/domain/case";
import type { Source } from "@/lib/domain/source";
import { seededRandom, shuffled } from "@/lib/utils/random";

/** A module of Zod tools, whose descriptions change with each keystroke. Node can run it too. */
export function zodModule(count: number, keystroke = 0): string {
  const tools = Array.from(
    { length: count },
    (_, index) => `export const find_${index} = tool({
  description: "Finds the orders of kind ${index}${".".repeat(keystroke)}",
  inputSchema: z.object({
    query: z.string().min(1).describe("Words to look for"),
    status: z.enum(["open", "paid", "void"]).optional().describe("Only these"),
    limit: z.number().int().max(100).default(10),
  }),
  execute: async ({ query, limit }) => ({ query, limit, calls: ++calls }),
});`,
  );
  return `import { tool } from "ai";\nimport { z } from "zod";\nlet calls = 0;\n${tools.join("\n")}`;
}

export function zodSource(count: number, keystroke = 0): Source[] {
  const files = [{ path: "tools.ts", text: zodModule(count, keystroke) }];
  return [{ kind: "files", id: "bench", files }];
}

/** The same tools as a JSON document, which a mock answers outside the sandbox. */
export function jsonSource(count: number): Source[] {
  const inputSchema = z.toJSONSchema(
    z.object({
      query: z.string().min(1).describe("Words to look for"),
      status: z.enum(["open", "paid", "void"]).optional().describe("Only these"),
      limit: z.number().int().max(100).default(10),
    }),
    { io: "input" },
  );
  const tools = Array.from({ length: count }, (_, index) => {
    return { name: `find_${index}`, description: `Finds the orders of kind ${index}`, inputSchema };
  });
  return [
    { kind: "files", id: "bench", files: [{ path: "tools.json", text: JSON.stringify(tools) }] },
  ];
}

/** So many cases for each of those tools. Made-up words keep them from counting as paraphrases. */
export function casesFor(tools: number, each: number): Case[] {
  const random = seededRandom(1);
  const word = (): string =>
    shuffled([..."abdefgiklmnoprstu"], random)
      .slice(0, 6)
      .join("");
  return Array.from({ length: tools * each }, (_, at) => ({
    id: `case-${at}`,
    prompt: `Find "${word()} ${word()}" among the orders of kind ${at % tools}`,
    expect: [{ tool: `find_${at % tools}` }],
  }));
}
