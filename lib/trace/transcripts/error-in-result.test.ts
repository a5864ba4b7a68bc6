import { expect, it } from "vitest";
import { errorIn, readsAsError } from "./error-in-result";

it.each([
  "Error: no such user",
  "ERROR - disk full",
  "[error] upstream closed",
  "ValueError: bad date",
  "requests.exceptions.ConnectionError: refused",
  "Error executing tool get_user: boom",
  "An error occurred while running the tool. Please try again.",
  "Traceback (most recent call last):\n  File ...",
  "MCP error -32602: bad params",
  "Failed to fetch the page",
  "Request failed with status code 500",
  "404 Not Found",
  "Rate limit exceeded",
  { error: "not found" },
  { error: { code: 503, message: "Unavailable" }, request_id: "r1" },
  { error: "No such order", order_id: "17", hint: "Search first" },
  { success: false, reason: "declined" },
  { status: "error", detail: "no" },
  { statusCode: 403, message: "Forbidden" },
  { errors: [{ message: "Bad query" }], data: null },
  { isError: true, content: [{ type: "text", text: "No" }] },
])("takes %j for an error", (result) => {
  expect(readsAsError(result)).toBe(true);
});

it.each([
  "Error handling in Go is explicit.",
  "Error rate: 0.2%",
  "No errors found.",
  "404",
  "500 units are in stock",
  "Failed payments this month: 3",
  "The request has not failed.",
  { error: null, data: 1 },
  { error: 0.03, estimate: 12 },
  { errors: [], passed: 12 },
  { id: "job-7", status: "failed", error: "out of memory" },
  { status: 404, url: "https://example.com/checked" },
  [{ error: "in a log" }],
])("does not take %j for one", (result) => {
  expect(readsAsError(result, "get_job")).toBe(false);
});

it("finds the message and the status", () => {
  expect(errorIn({ error: { code: 503, message: "Later" } })).toEqual({
    message: "Later",
    status: 503,
  });
  expect(errorIn("Error: HTTP 429").status).toBe(429);
  expect(errorIn("Error: the total is 503").status).toBeUndefined();
});
