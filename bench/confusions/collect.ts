// Asks a model on llama-server which tool each question is for, and appends its answers to FILE.
// It goes on where it stopped: npx tsx bench/confusions/collect.ts http://127.0.0.1:8080 FILE
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { toolsets } from "./toolsets";

/** How Granite, Qwen and Hermes begin a call. With it written, the next tokens are the tool's name. */
const CALL_OPENING = '<tool_call>\n{"name": "';
const QUESTION = "{{question}}";

type Token = { token: string; logprob: number };
type Completion = {
  content: string;
  completion_probabilities: (Token & { top_logprobs: Token[] })[];
};

const [server, file] = process.argv.slice(2);

async function post(path: string, body: unknown) {
  const response = await fetch(`${server}${path}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

/** Each token that the model passed over gives its probability, in equal parts, to the names that go on with it. */
function probabilitiesOf(names: string[], { completion_probabilities }: Completion) {
  const shares = Object.fromEntries(names.map((name) => [name, 0]));
  const starting = (text: string) => names.filter((name) => `${name}",`.startsWith(text));
  let [written, left] = ["", 1];
  for (const { token, logprob, top_logprobs } of completion_probabilities) {
    if (starting(written).length < 2) break;
    const others = top_logprobs.filter(
      (other) => other.token && other.token !== token && starting(written + other.token).length > 0,
    );
    const total = others.reduce((sum, other) => sum + Math.exp(other.logprob), Math.exp(logprob));
    for (const other of others) {
      const heirs = starting(written + other.token);
      for (const name of heirs)
        shares[name] += (left * Math.exp(other.logprob)) / total / heirs.length;
    }
    left *= Math.exp(logprob) / total;
    written += token;
  }
  shares[starting(written)[0]] += left;
  return shares;
}

const done = existsSync(file) ? readFileSync(file, "utf8") : "";
for (const { id, tools, questions } of toolsets()) {
  const rows = questions
    .map(({ text, tool }) => ({ toolset: id, question: text, expected: tool }))
    .filter((row) => !done.includes(JSON.stringify(row).slice(0, -1)));
  if (rows.length === 0) continue;
  const names = tools.map(({ name }) => name);
  const { prompt } = await post("/apply-template", {
    messages: [{ role: "user", content: QUESTION }],
    tools: tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    })),
  });
  // One at a time, so that the server reads the tools once.
  for (const row of rows) {
    const reply: Completion = await post("/completion", {
      prompt: prompt.replace(QUESTION, () => row.question) + CALL_OPENING,
      grammar: `root ::= ${names.map((name) => JSON.stringify(`${name}",`)).join(" | ")}`,
      n_probs: 20,
      temperature: 0,
    });
    const [chosen] = reply.content.split('"');
    const answer = { ...row, chosen, probabilities: probabilitiesOf(names, reply) };
    appendFileSync(file, `${JSON.stringify(answer)}\n`);
  }
  console.log(new Date().toISOString(), id);
}
