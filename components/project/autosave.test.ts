import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { createAutosave } from "./autosave";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A server that keeps one project, behind a network that may lose a request or its answer. */
function setUp() {
  const world = {
    stored: { id: "p", revision: 1, updatedAt: 0, project: newProject({ name: "first" }) },
    network: "up",
    states: [],
  };
  async function save(revision, project) {
    const { network } = world;
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (network === "loses-request") return { ok: false, error: "down" };
    const saved = revision === world.stored.revision;
    if (saved) world.stored = { ...world.stored, revision: revision + 1, project };
    if (network === "loses-answer") return { ok: false, error: "down" };
    const value = saved ? { saved, revision: revision + 1 } : { saved, current: world.stored };
    return { ok: true, value };
  }
  const open = () => createAutosave(world.stored, save, ({ status }) => world.states.push(status));
  return { world, open };
}

test("a lone tab's last change is stored, with no false conflict, whatever the network loses", async () => {
  const step = fc.record({
    network: fc.constantFrom("up", "loses-request", "loses-answer"),
    pause: fc.constantFrom(10, 420, 500, 4000),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1 }), async (steps) => {
      const { world, open } = setUp();
      const autosave = open();
      for (const [index, { network, pause }] of steps.entries()) {
        world.network = network;
        autosave.changed(newProject({ name: `version ${index}` }));
        await vi.advanceTimersByTimeAsync(pause);
      }
      world.network = "up";
      await vi.runAllTimersAsync();
      expect(world.stored.project.name).toBe(`version ${steps.length - 1}`);
      expect(world.states).not.toContain("conflict");
      expect(world.states.at(-1)).toBe("saved");
    }),
    { seed: 1 },
  );
});

test("a second tab never overwrites the first unasked", async () => {
  const { world, open } = setUp();
  const [first, second] = [open(), open()];
  first.changed(newProject({ name: "from the first" }));
  await vi.runAllTimersAsync();
  second.changed(newProject({ name: "from the second" }));
  await vi.runAllTimersAsync();
  second.changed(newProject({ name: "from the second, again" }));

  expect(await second.flush()).toBe(false);
  expect(world.states.at(-1)).toBe("conflict");
  expect(world.stored.project.name).toBe("from the first");
});

test("a new page finishes what the last one was saving", async () => {
  const { world, open } = setUp();
  const closing = open();
  closing.changed(newProject({ name: "on its way" }));
  const saving = closing.flush();
  const left = structuredClone({
    ...closing.unsaved(),
    project: newProject({ name: "typed last" }),
  });
  await vi.runAllTimersAsync();
  await saving;

  open().resume(left);
  await vi.runAllTimersAsync();
  expect(world.stored.project.name).toBe("typed last");
});
