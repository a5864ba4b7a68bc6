export type TestSpan = {
  id: string;
  trace?: string;
  parent?: string;
  name?: string;
  /** Its start, in milliseconds. It lasts five. */
  at?: number;
  attributes?: Record<string, unknown>;
  events?: [name: string, attributes: Record<string, unknown>][];
  [field: string]: unknown;
};

const keyValues = (attributes: Record<string, unknown>) =>
  Object.entries(attributes).map(([key, value]) => ({
    key,
    value:
      typeof value === "number"
        ? { intValue: value }
        : { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
  }));

/** An export in OTLP JSON. */
export function otlp(...spans: TestSpan[]) {
  const encoded = spans.map(
    ({ id, trace = "a", parent, at = 0, attributes = {}, events = [], ...rest }) => ({
      traceId: trace.padStart(32, "0"),
      spanId: id.padStart(16, "0"),
      parentSpanId: parent?.padStart(16, "0"),
      startTimeUnixNano: `${1_800_000_000_000 + at}000000`,
      endTimeUnixNano: `${1_800_000_000_005 + at}000000`,
      attributes: keyValues(attributes),
      events: events.map(([name, fields]) => ({ name, attributes: keyValues(fields) })),
      ...rest,
    }),
  );
  return { resourceSpans: [{ scopeSpans: [{ spans: encoded }] }] };
}

/** A span for each assistant message of a conversation, as the GenAI conventions write it. */
export function chatSpans(messages: { role: string }[], tools: unknown[] = []): TestSpan[] {
  return messages.flatMap((message, index) => {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": messages.slice(0, index),
      "gen_ai.output.messages": [message],
      "gen_ai.tool.definitions": tools,
    };
    return message.role === "assistant" ? { id: `${index}`, at: index * 10, attributes } : [];
  });
}
