import { expect, test } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { defaultChoices, planOf } from "./plan-of";

const unedited = newProject({ name: "Shop" });
const edited = newProject({
  name: "Shop",
  variants: [{ id: "draft", name: "Draft", edits: [{ kind: "disable", toolId: "refund" }] }],
});

test("by default, the source as written is the baseline of the active variant", () => {
  const { arms } = planOf(edited, defaultChoices(edited));
  expect(arms.map(({ variant }) => variant.edits.length)).toEqual([0, 1]);
});

test("a variant with no edits is not run twice", () => {
  expect(planOf(unedited, defaultChoices(unedited)).arms).toHaveLength(1);
});

test("every combination is an arm, labelled only by what varies", () => {
  const { arms } = planOf(edited, { ...defaultChoices(edited), guards: ["Hardened", "Naive"] });
  expect(arms.map(({ label, guards }) => [label, guards.retry.on])).toEqual([
    ["As written · Naive", false],
    ["Draft · Naive", false],
    ["As written · Hardened", true],
    ["Draft · Hardened", true],
  ]);
});
