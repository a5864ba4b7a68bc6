import {
  argumentText,
  type Body,
  DEFAULT_USAGE,
  type Dialect,
  firstProblem,
  isJson,
  namesProblem,
  pieces,
  type Session,
} from "./dialect";
import { geminiSchemaProblem } from "./schema-rules";

const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

/** A raw chunk with these parts. */
export function geminiChunk(parts: object[], finishReason?: string): object {
  return { candidates: [{ content: { role: "model", parts }, finishReason }] };
}

export const gemini: Dialect = {
  format: "gemini",
  path: /^\/v1(beta)?\/models\/.+:(generateContent|streamGenerateContent\?alt=sse)$/,
  keyHeader: "x-goog-api-key",
  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "INTERNAL" } }),
  list: (models) => ({
    models: [
      ...models.map((id) => ({
        name: `models/${id}`,
        supportedGenerationMethods: ["generateContent"],
      })),
      { name: "models/mock-embedding", supportedGenerationMethods: ["embedContent"] },
    ],
  }),

  summarize(body) {
    const parts = body.contents.flatMap(({ role, parts }: Body) => (role === "user" ? parts : []));
    const asked = parts.findLastIndex((part: Body) => "text" in part);
    return {
      tools: declarationsOf(body).map(({ name }) => name),
      prompt: parts[asked]?.text ?? "",
      results: parts
        .slice(asked + 1)
        .map(({ functionResponse: { response } }: Body) =>
          resultText("content" in response ? response.content : response.output),
        ),
    };
  },

  refusal({ body, tools, path }, session) {
    return (
      namesProblem(tools, /^[A-Za-z_][\w.:-]{0,127}$/, 512) ??
      firstProblem(declarationsOf(body), geminiSchemaProblem) ??
      firstProblem([...body.contents, { parts: [] }], (turn: Body, index) => {
        if (turn.role && turn.parts.length === 0) return "contents.parts must not be empty.";
        const calls = namesIn(body.contents[index - 1], "functionCall");
        if (String(calls) !== String(namesIn(turn, "functionResponse"))) {
          return "The function responses of a turn must match the calls before it, in order.";
        }
        return callsProblem(turn, path.includes("gemini-3"), session);
      })
    );
  },

  chunks(reply, { path }, session) {
    const { calls = [], usage = DEFAULT_USAGE } = reply;
    // Arguments travel as JSON itself, so broken ones never reach a client.
    const isWithheld = calls.some((call) => !isJson(argumentText(call)));
    const isSigned = reply.reasoning || path.includes("gemini-3");
    const callParts = (isWithheld ? [] : calls).map((call, index) => {
      const thoughtSignature = isSigned && index === 0 ? session.nextId("signature") : undefined;
      if (thoughtSignature) session.signed.set(thoughtSignature, call.name);
      const args = JSON.parse(argumentText(call));
      return { functionCall: { id: call.id, name: call.name, args }, thoughtSignature };
    });
    const usual = isWithheld ? "MALFORMED_FUNCTION_CALL" : "STOP";
    const texts = pieces(reply.text, reply).map((text) => ({ text }));
    // Google's SDK leaves a reply out of its history if one of its chunks has no parts.
    const lastParts = callParts.length > 0 ? callParts : texts.splice(-1);
    return [
      ...pieces(reply.reasoning, reply).map((text) => geminiChunk([{ text, thought: true }])),
      ...texts.map((part) => geminiChunk([part])),
      {
        ...geminiChunk(lastParts, reply.finish ? "MAX_TOKENS" : usual),
        usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output },
      },
    ];
  },

  whole(chunks) {
    const parts = chunks.flatMap(({ candidates }) => candidates[0].content.parts);
    const last = chunks.at(-1);
    return { ...last, ...geminiChunk(parts, last.candidates[0].finishReason) };
  },
};

function resultText(result: unknown): string {
  return typeof result === "string" ? result : JSON.stringify(result);
}

function declarationsOf({ tools = [] }: Body): Body[] {
  return tools.flatMap((tool: Body) => tool.functionDeclarations ?? []);
}

function namesIn(turn: Body, kind: string): string[] {
  return (turn?.parts ?? []).flatMap((part: Body) => part[kind]?.name ?? []);
}

function callsProblem(turn: Body, mustSign: boolean, { signed }: Session): string | undefined {
  const calls: Body[] = turn.parts.filter((part: Body) => part.functionCall);
  return firstProblem(calls, ({ functionCall, thoughtSignature }, index) => {
    if (functionCall.args?.constructor !== Object) return "functionCall.args must be an object.";
    if (!thoughtSignature) {
      return mustSign && index === 0 && "Function call is missing a thought_signature.";
    }
    const isKnown =
      signed.has(thoughtSignature) || thoughtSignature === "skip_thought_signature_validator";
    return !isKnown && "Corrupted thought signature.";
  });
}
