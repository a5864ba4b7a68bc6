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
  "Booking failed: no seats left",
  "Customer c_81 does not exist.",
  "Invalid date: 31/02",
  "I couldn't reach the warehouse. Try later.",
  "Access denied",
  "Timed out after 5s",
  "Database error: deadlock",
  "The field 'city' is required",
  "2 validation errors for Booking\ndate\n  Field required",
  "Exit code: 2\nOutput:\nno such file",
  { status: "failed", reason: "sold_out" },
  { errorCode: "E_LOCKED" },
  { detail: [{ loc: ["body"], msg: "Field required" }] },
  { message: "Forbidden" },
  { output: "", metadata: { exit_code: 1 } },
  { isError: false, content: [{ type: "text", text: '{"error": "No file is open"}' }] },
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
  "12 passed, 0 failed",
  "No results found",
  "Missing values: 3",
  "Sent. Two earlier attempts failed.",
  "Exit code: 0\nOutput:\nError: in a log",
  `Invalid ballots rose last year. ${"More of the article. ".repeat(20)}`,
  { error_code: "0", error_message: "OK", rate: 3 },
  { id: "m1", message: "Unable to come tomorrow" },
  { error: null, data: 1 },
  { error: 0.03, estimate: 12 },
  { errors: [], passed: 12 },
  { id: "job-7", status: "failed", error: "out of memory" },
  { status: 404, url: "https://example.com/checked" },
  [{ error: "in a log" }],
])("does not take %j for one", (result) => {
  expect(readsAsError(result, "get_job")).toBe(false);
});

it("takes a failed record for an error only from a tool that was to make it", () => {
  const payment = { id: "pay_3", status: "declined" };
  expect(readsAsError(payment, "charge_card")).toBe(true);
  expect(readsAsError(payment, "get_payment")).toBe(false);
});

it("finds the message and the status", () => {
  expect(errorIn({ error: { code: 503, message: "Later" } })).toEqual({
    message: "Later",
    status: 503,
  });
  expect(errorIn("Error: HTTP 429").status).toBe(429);
  expect(errorIn("Error: the total is 503").status).toBeUndefined();
});
