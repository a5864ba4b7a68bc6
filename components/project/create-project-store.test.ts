import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { withCapturedSource } from "@/lib/domain/captured-source";
import { newProject } from "@/lib/domain/new-project";
import { createProjectStore } from "./create-project-store";
import { withFile, withNewSource } from "./project-changes";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const place = { sourceId: "source-1", file: "tools.ts", line: 1 };

function analysisOf(names, problems = []) {
  const tools = names.map((id) => ({
    id,
    name: id,
    description: "",
    inputSchema: {},
    place,
    implementation: "none",
  }));
  return {
    tools,
    edited: tools,
    problems,
    conflicts: [],
    findings: [],
    tokens: {},
    zodVersions: {},
  };
}

function setUp() {
  const project = withNewSource(newProject({ name: "Test" }), [{ path: "tools.ts", text: "" }]);
  const answers = [];
  const { store } = createProjectStore({
    stored: { id: "p", revision: 1, updatedAt: 0, project },
    analysis: analysisOf(["first"]),
    save: async (revision) => ({ ok: true, value: { saved: true, revision: revision + 1 } }),
    analyze: () => new Promise((resolve) => answers.push((value) => resolve({ ok: true, value }))),
  });
  async function type(text) {
    store.getState().update((before) => withFile(before, "source-1", "tools.ts", { text }));
    await vi.runAllTimersAsync();
  }
  async function shownAfter(answer, analysis) {
    answers[answer](analysis);
    await vi.runAllTimersAsync();
    return store.getState().analysis.edited.map(({ id }) => id);
  }
  return { state: store.getState, type, shownAfter };
}

test("an analysis that a newer one overtook is dropped", async () => {
  const { type, shownAfter } = setUp();
  await type("older");
  await type("newer");
  expect(await shownAfter(1, analysisOf(["newer"]))).toEqual(["newer"]);
  expect(await shownAfter(0, analysisOf(["older"]))).toEqual(["newer"]);
});

test("tools are held while their file is broken, and go once it loads without them", async () => {
  const { type, shownAfter } = setUp();
  await type("const");
  const broken = analysisOf([], [{ severity: "error", message: "Unexpected end", place }]);
  expect(await shownAfter(0, broken)).toEqual(["first"]);
  await type("");
  expect(await shownAfter(1, analysisOf([]))).toEqual([]);
});

test("a run of typing is one step to undo, and a pause starts another", () => {
  const { state } = setUp();
  const write = (text) =>
    state().addEdits([{ kind: "describe", toolId: "first", was: "", text }], {
      label: "typing",
      typing: true,
    });
  const description = () => state().analysis.edited[0].description;
  write("G");
  write("Get");
  vi.advanceTimersByTime(5000);
  write("Get it");

  state().undo();
  expect(description()).toBe("Get");
  state().undo();
  expect(description()).toBe("");
  state().redo();
  expect(description()).toBe("Get");
});

test("a tool that is renamed in its source keeps its settings and edits, through undo too", async () => {
  const { state, type, shownAfter } = setUp();
  const settings = { needsApproval: true, effect: "write" };
  state().update((project) => ({ ...project, toolSettings: { first: settings } }), {
    label: "a setting",
  });
  state().addEdits([{ kind: "describe", toolId: "first", was: "", text: "Tides" }]);
  await type("no name");
  await shownAfter(0, analysisOf([]));
  await type("tide");
  await shownAfter(1, analysisOf(["tide"]));
  expect(state().project.toolSettings).toEqual({ tide: settings });
  expect(state().analysis.edited).toMatchObject([{ id: "tide", description: "Tides" }]);
  expect(state().selectedToolId).toBe("tide");

  state().undo();
  await vi.runAllTimersAsync();
  await shownAfter(3, analysisOf(["first"]));
  expect(state().project.toolSettings).toEqual({ first: settings });
});

test("tools that the recorder saves while the user types cause no conflict, and survive undo", async () => {
  const project = newProject({ name: "Test" });
  const captured = { system: "As sent", agents: [], changes: [] };
  const source = {
    kind: "files",
    id: "captured",
    files: [{ path: "c.json", text: "[]" }],
    captured,
  };
  let stored = { id: "p", revision: 2, updatedAt: 0, project: withCapturedSource(project, source) };
  const { store } = createProjectStore({
    stored: { ...stored, revision: 1, project },
    analysis: analysisOf([]),
    analyze: () => new Promise(() => {}),
    async save(revision, saved) {
      if (revision < stored.revision) return { ok: true, value: { saved: false, current: stored } };
      stored = { ...stored, revision: revision + 1, project: saved };
      return { ok: true, value: { saved: true, revision: revision + 1 } };
    },
  });
  store.getState().update((before) => ({ ...before, name: "Typed" }));
  await vi.runAllTimersAsync();
  expect(store.getState().saveState).toEqual({ status: "saved" });
  expect(stored.project).toMatchObject({ name: "Typed", system: "As sent", sources: [source] });

  store.getState().undo();
  await vi.runAllTimersAsync();
  expect(stored.project).toMatchObject({ name: "Test", system: "As sent", sources: [source] });
});
