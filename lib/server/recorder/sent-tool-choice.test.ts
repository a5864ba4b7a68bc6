import { expect, it } from "vitest";
import { readToolChoice } from "./sent-tool-choice";

const gemini = (functionCallingConfig: object) => ({ toolConfig: { functionCallingConfig } });
const FIND = { toolId: "find" };

it.each([
  [{}, "auto"],
  [{ tool_choice: "none" }, "none"],
  [{ tool_choice: "required" }, "required"],
  [{ tool_choice: { type: "function", function: { name: "find" } } }, FIND],
  [{ tool_choice: { type: "function", name: "renamed" } }, FIND],
  [{ tool_choice: { type: "allowed_tools", mode: "auto", tools: [] } }, "auto"],
  [{ tool_choice: { type: "any" } }, "required"],
  [{ tool_choice: { type: "tool", name: "find" } }, FIND],
  [gemini({ mode: "NONE" }), "none"],
  [gemini({ mode: "ANY", allowedFunctionNames: ["find"] }), FIND],
  [gemini({ mode: "ANY", allowedFunctionNames: ["find", "pay"] }), "required"],
])("reads %j", (body, choice) => {
  expect(readToolChoice(body, new Map([["renamed", "find"]]))).toEqual(choice);
});
