import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { described, merged } from "@/test-support/patch";
import { sandbox, sourceOf } from "@/test-support/sandbox";
import { tempFolder } from "@/test-support/temp-folder";
import { openWhetstone } from "@/test-support/whetstone";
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

it("reads the watched folder only for the project that is watched", async () => {
  const { api, recorder } = await openWhetstone();
  const folder = tempFolder();
  writeFileSync(
    join(folder, "a.py"),
    'SYSTEM = "You help sailors."\ndef tide():\n    "Gives the tide."\n',
  );
  recorder.watched = { projectId: "watched", command: ["python"], folder };
  const files = [
    { path: "captured.json", text: '[{"name": "tide", "description": "Gives the tide."}]' },
  ];
  const captured = { system: "You help sailors.", agents: [], changes: [] };
  const sources = [{ ...sourceOf(""), id: "captured", files, captured }];
  const project = newProject({ name: "Harbour", sources, system: "You help pilots." });
  project.variants[0].edits = [described("tide", "Gives the tide.", "Gives high water.")];

  const patch = await api.tools.patch({ ...project, projectId: "watched" });
  expect(patch.diff).toMatch(/^\+SYSTEM = "You help pilots."$.*^\+ {4}"Gives high water."$/ms);
  expect(patch).toMatchObject({ sources, refused: [] });
  expect(await api.tools.patch({ ...project, projectId: "other" })).toMatchObject({
    diff: "",
    refused: ["describe", "system"].map((kind) => ({
      edit: { kind },
      message: expect.stringContaining("whetstone watch"),
    })),
  });
});
