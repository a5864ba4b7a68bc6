// Asks a model on llama-server which tool each question is for, and appends to FILE its probability of each tool.
// It goes on where it stopped: npx tsx bench/confusions/collect.ts http://127.0.0.1:8080 FILE
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { groupBy } from "@/lib/utils/collections";
import { toolsets } from "./toolsets";

/** How Granite, Qwen and Hermes begin a call. With it written, the next tokens are the tool's name. */
const CALL_OPENING = '<tool_call>\n{"name": "';
/** Names that share a less likely beginning than this split its probability evenly, to save requests. */
const FOLLOW_FROM = 0.05;
const QUESTION = "{{question}}";

type Name = { name: string; tokens: number[] };

const [server, file] = process.argv.slice(2);

async function post(path: string, body: unknown) {
  const response = await fetch(`${server}${path}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

/** Divides `share` among names that have their first `depth` tokens in common. */
async function divide(prompt: string, names: Name[], depth: number, share: number) {
  if (names.length === 1 || share < FOLLOW_FROM) {
    return names.map(({ name }): [string, number] => [name, share / names.length]);
  }
  const branches = [...groupBy(names, ({ tokens }) => tokens[depth])];
  if (branches.length === 1) return divide(prompt, names, depth + 1, share);
  const reply = await post("/completion", {
    prompt: [prompt, ...names[0].tokens.slice(0, depth)],
    n_predict: 1,
    n_probs: 40,
    temperature: 0,
  });
  const likely: { id: number; logprob: number }[] = reply.completion_probabilities[0].top_logprobs;
  const weights = branches.map(([token]) =>
    Math.exp(likely.find(({ id }) => id === token)?.logprob ?? -20),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  const shares: [string, number][] = [];
  for (const [at, [, branch]] of branches.entries()) {
    shares.push(...(await divide(prompt, branch, depth + 1, (share * weights[at]) / total)));
  }
  return shares;
}

const done = existsSync(file) ? readFileSync(file, "utf8") : "";
for (const { id, tools, questions } of toolsets()) {
  const { prompt } = await post("/apply-template", {
    messages: [{ role: "user", content: QUESTION }],
    tools: tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    })),
  });
  const names: Name[] = [];
  for (const { name } of tools) {
    names.push({ name, tokens: (await post("/tokenize", { content: `${name}",` })).tokens });
  }
  for (const { text, tool } of questions) {
    const row = { toolset: id, question: text, expected: tool };
    if (done.includes(JSON.stringify(row).slice(0, -1))) continue;
    const opened = `${prompt.replace(QUESTION, () => text)}${CALL_OPENING}`;
    const probabilities = Object.fromEntries(await divide(opened, names, 0, 1));
    appendFileSync(file, `${JSON.stringify({ ...row, probabilities })}\n`);
  }
  console.log(new Date().toISOString(), id);
}
