    [taking({ path: text, project_id: text, id: text, query: text, title: text })],
    [taking({ timeout_ms: { type: "number" }, limit: { type: "integer" }, x: { type: "number" } })],
    [{ ...taking({ timeout: { type: "number" } }), description: "Waits some seconds" }],
    [{ ...taking({ since: text }), inputExamples: [{ since: "2025-01-31" }] }],
  ],
  invalid: [
    [
      [taking({ since: text, end_date: text, port: text })],
      "warning: In `tide`, `since` and `end_date` have no description, so a model must guess the format",
    ],
    [[taking({ order_status: text })], /warning: .* guess the values/],
    [[taking({ type: "number" })], /warning: .* guess the unit/],
    [[taking({ ...text, default: "fast" })], "note"],
    [[taking({ type: "integer" })], /note: .* guess the meaning/],
    [
      [taking({ type: "array", items: type: "object", properties: date: text })],
      "note: In `tide`, `legs.date`",
    ],
  ],
});
