import { expect, it } from "vitest";
import { disabled, merged, patch, patchOf, renamed } from "@/test-support/patch";

const tool = (name) => `const ${name} = tool({ description: "D", inputSchema: z.object({}) });\n`;
const file = (options, top = "") =>
  `${tool("get_tide")}${tool("wind")}${top}
export const ask = () => generateText({ tools: { get_tide, wind }, ${options} });`;

it.each([
  ['stopWhen: hasToolCall("get_tide")'],
  ['experimental_activeTools: fast ? [] : ["get_tide", "wind"]'],
  ['toolChoice: { type: "tool", toolName: "get_tide" }'],
  ["prepareStep: () => ({ activeTools: FIRST })", 'const FIRST = ["get_tide"] as const;'],
  ["stopWhen: [hasToolCall(LAST)]", 'const LAST = "get_tide";'],
  ['onStepFinish: ({ toolCalls }) => toolCalls.some((one) => one.toolName === "get_tide")'],
  ['onChunk: (part) => part.type === "tool-get_tide"'],
])("a rename follows %s", async (options, top) => {
  const text = file(options, top);
  expect(await patch(text, renamed("get_tide", "sea"))).toBe(text.replaceAll("get_tide", "sea"));
});

it("a rename leaves data and prose as they are, and names them", async () => {
  const data = 'const rows = [{ name: "get_tide" }];';
  const { sources, notes } = await patchOf(
    file('system: "Call get_tide first."', data),
    renamed("get_tide", "sea"),
  );
  expect(sources[0].files[0].text).toContain(data);
  expect(notes).toEqual([expect.stringMatching(/`get_tide`.* tools.ts:3 and tools.ts:4/)]);
});

it("a disabled tool leaves activeTools and stopWhen", async () => {
  const text = file(
    'activeTools: ["get_tide", "wind"], stopWhen: [stepCountIs(3), hasToolCall("get_tide")]',
  );
  expect(await patch(text, disabled("get_tide"))).toContain(
    'tools: { wind }, activeTools: ["wind"], stopWhen: [stepCountIs(3)] }',
  );
});

it.each([
  ['toolChoice: { type: "tool", toolName: "get_tide" }', disabled("get_tide")],
  ['stopWhen: hasToolCall("get_tide")', disabled("get_tide")],
  ['stopWhen: hasToolCall("get_tide")', merged("sea", "get_tide", "wind")],
  ['activeTools: ["get_tide"]', merged("sea", "get_tide", "wind")],
])("%s refuses %j, and is named", async (options, edit) => {
  await expect(patch(file(options), edit)).rejects.toThrow("The code at tools.ts:4");
});

it("a merge takes the place of its tools in activeTools", async () => {
  const text = file('activeTools: ["get_tide", "wind"]');
  expect(await patch(text, merged("sea", "get_tide", "wind"))).toContain(
    'tools: { sea }, activeTools: ["sea"]',
  );
});

it("a rename is refused with the removal that would have freed its name", async () => {
  const edits = [disabled("get_tide"), renamed("wind", "get_tide")];
  const { diff, refused } = await patchOf(file('stopWhen: hasToolCall("get_tide")'), ...edits);
  expect([diff, refused.map(({ edit }) => edit)]).toEqual(["", edits]);
});
