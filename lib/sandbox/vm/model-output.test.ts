import { expect, test } from "vitest";
import { converse } from "@/test-support/sandbox";

test.each([
  [
    `({ output, input }) => ({ type: "text", value: output.height + " at " + input.port })`,
    { value: "4 at Leith" },
  ],
  [`async (call) => ({ type: "json", value: [call.output.height] })`, { value: [4] }],
  [
    `(call) => { const { output } = call; return { type: "json", value: output.height } }`,
    { value: 4 },
  ],
  [`(output) => ({ type: "json", value: output.height })`, { value: 4 }],
  [`(call) => ({ type: "json", value: call?.output.height })`, { value: 4 }],
  [`({ output: { height } }) => ({ type: "json", value: height })`, { value: 4 }],
  [`({ output, height }) => ({ type: "json", value: height })`, { value: 4 }],
  [`(tide) => ({ type: "json", value: tide.outputs ?? tide.height })`, { value: 4 }],
  [`result => ({ type: "json", value: result.height })`, { value: 4 }],
  [
    `({ height }) => ({ type: "content", value: [{ type: "text", text: "At " + height }] })`,
    { value: "At 4" },
  ],
  [`() => ({ type: "error-text", value: "No gauge" })`, { error: { message: "No gauge" } }],
  [`() => "High"`, { error: { message: expect.stringContaining("toModelOutput must give") } }],
])("the model reads what toModelOutput makes: %s", async (convert, expected) => {
  const { call } =
    await converse(`const tide = tool({ description: "Tides", inputSchema: z.object({ port: z.string() }),
    execute: async () => ({ height: 4, chart: "large" }), toModelOutput: ${convert} });`);
  expect(await call("tide", { port: "Leith" })).toMatchObject(expected);
});
