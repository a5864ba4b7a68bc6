// A small agent on the official OpenAI package, which knows nothing of Whetstone but the variable
// that holds its question. Words in the question make it misbehave. It notes what it does in `log`.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import OpenAI from "openai";

const question = process.env.WHETSTONE_PROMPT;
const note = (line) => appendFileSync("log", `${line}\n`);
if (readFileSync(0, "utf8").trim() !== question) throw new Error("The two questions differ.");

const tool = (name, description) => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties: {} } },
});
const HANDLERS = {
  get_data: () => "Sunny",
  send_mail: () => "Sent",
  research: () => ask("Find it in the archive", [tool("search_archive", "Searches the archive")]),
  search_archive: () => "Found",
};

async function hang() {
  const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  note(`child ${child.pid}`);
  console.error("Waiting for the database");
  await new Promise(() => {});
}

async function ask(content, tools) {
  const messages = [{ role: "user", content }];
  for (;;) {
    const stream = new OpenAI().chat.completions.stream({ model: "mock-large", messages, tools });
    stream.on("tool_calls.function.arguments.delta", ({ name }) => note(`saw ${name}`));
    const reply = await stream.finalMessage();
    messages.push(reply);
    if (!reply.tool_calls?.length) return reply.content;
    if (question.includes("crash"))
      throw new Error(`No access with ${process.env.OPENAI_API_KEY} in ${process.cwd()}`);
    if (question.includes("hang")) await hang();
    for (const { id, function: called } of reply.tool_calls) {
      note(`ran ${called.name}`);
      messages.push({ role: "tool", tool_call_id: id, content: await HANDLERS[called.name]() });
    }
  }
}

if (question.includes("quit")) console.error("Nothing to do");
else {
  const tools = [
    tool("get_data", "Gets some data"),
    tool("send_mail", "Sends an email"),
    tool("research", "Researches a topic"),
  ];
  console.log(await ask(question.includes("ignore") ? "What time is it" : question, tools));
}
