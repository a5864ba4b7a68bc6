import { expect, test } from "vitest";
import { applyEdits, withEdit } from "./edits";
import { editsToward } from "./edits-toward";

const tool = (id: string, description: string, port = "A port", name = id) => ({
  id,
  name,
  description,
  inputSchema: { type: "object", properties: { port: { type: "string", description: port } } },
  implementation: "none" as const,
  place: { sourceId: "main" },
});

test("their names and descriptions become edits that lie on top of mine", () => {
  const source = [tool("tide", "Data"), tool("ships", "Ships")];
  const edits = [
    { kind: "rename", toolId: "tide", name: "get_tide" },
    { kind: "describe", toolId: "tide", was: "Data", text: "Tides" },
  ];
  const theirs = [
    tool("get_tide", "High water", "A harbour", "tide_times"),
    tool("ships", "Ships"),
    tool("wind", "Wind"),
  ];

  const { changes, unmatched } = editsToward(applyEdits(source, edits).tools, theirs);
  const both = changes.map(({ edit }) => edit).reduce(withEdit, edits);
  expect(applyEdits(source, both)).toEqual({
    tools: [tool("tide", "High water", "A harbour", "tide_times"), source[1]],
    conflicts: [],
  });
  expect([changes.length, unmatched]).toEqual([3, ["wind"]]);
});

test("a tool that they did not describe keeps my descriptions", () => {
  expect(editsToward([tool("tide", "Tides")], [tool("tide", "", "")]).changes).toEqual([]);
});
