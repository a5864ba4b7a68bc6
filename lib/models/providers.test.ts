import { expect, it } from "vitest";
import { endpointOf, needsKey, originOf, parseModel } from "./providers";

it("reads a model, colons in its id included", () => {
  expect(parseModel("builtin").provider).toBe("builtin");
  expect(parseModel("Ollama:qwen3:0.6b")).toEqual({ provider: "ollama", id: "qwen3:0.6b" });
});

it.each(["gpt-4o", "openai:", "constructor:x"])("refuses %s, naming the forms", (text) => {
  expect(() => parseModel(text)).toThrow("openai:ID");
});

it.each([
  [" http://localhost:8000/v1/ ", "http://localhost:8000/v1"],
  ["localhost:8000/v1", "http://localhost:8000/v1"],
  ["example.test/v1/chat/completions", "https://example.test/v1"],
  ["gpu-box:8000/v1", "https://gpu-box:8000/v1"],
  ["http://ollama/v1", "http://ollama/v1"],
  ["", "https://api.openai.com/v1"],
])("takes the base URL %j as %s", (baseUrl, endpoint) => {
  expect(endpointOf({ provider: "openai", id: "m", baseUrl })).toBe(endpoint);
});

it("knows that a key is needed by the address, not by the provider's name", () => {
  expect(needsKey({ provider: "compatible", id: "m", baseUrl: "https://api.openai.com/v1" })).toBe(
    true,
  );
  expect(
    needsKey({ provider: "openai", id: "m", baseUrl: "https://api.openai.com.example.test/v1" }),
  ).toBe(false);
});

it.each(["nope", "nope/v1", "/v1", "qwen3:0b", "https//example.test/v1"])(
  "finds no address in %j",
  (baseUrl) => {
    expect(originOf({ provider: "compatible", id: "m", baseUrl })).toBeUndefined();
  },
);
