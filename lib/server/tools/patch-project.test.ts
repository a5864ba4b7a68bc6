import { expect, it } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { described, merged } from "@/test-support/patch";
import { sandbox, sourceOf } from "@/test-support/sandbox";
import { patchProject } from "./patch-project";

it("refuses a merge that would lose a handler which the project set", async () => {
  const edits = [merged("m", "a", "b"), described("a", "", "New")];
  const project = newProject({
    name: "Harbour",
    sources: [sourceOf("const a = z.object({}); const b = z.object({});")],
    toolSettings: { a: { needsApproval: true }, b: { handler: { kind: "manual" } } },
  });
  project.variants[0].edits = edits;
  const { diff, refused } = await patchProject(project, sandbox);
  expect(refused).toEqual([
    { edit: edits[0], message: expect.stringMatching(/`handler` for `b`/) },
  ]);
  expect(diff).toContain("New");
});
