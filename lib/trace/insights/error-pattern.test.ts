import { expect, it } from "vitest";
import { errorPattern } from "./error-pattern";

it.each([
  ["Order 404 not found", {}, "Order … not found"],
  ["HTTP 503 from https://a.example/x?id=b", {}, "HTTP 503 from …"],
  ["No user ann@example.com (3f2b8c1e-aaaa-4bbb-8ccc-dddddddddddd)", {}, "No user … (…)"],
  [
    "flight HATAB is full on 2024-05-13.",
    { legs: [{ flight: "HATAB" }] },
    "flight … is full on ….",
  ],
  ["No city New York", { city: "New York", when: "no" }, "No city …"],
  ["Unknown ids: 1, 2, 3", {}, "Unknown ids: …"],
  ["Traceback (most recent call last):\n  File x\nKeyError: 'email'", {}, "KeyError: 'email'"],
])("takes the ids out of %j", (message, input, pattern) => {
  expect(errorPattern(message, input)).toBe(pattern);
});
