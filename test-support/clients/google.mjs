import { GoogleGenAI } from "@google/genai";
import { getWeather, runAgent, SCHEMA, SYSTEM, TOOL } from "./weather.mjs";

const retryOptions = { attempts: 2, initialDelay: 0.01 };
const { chats, models } = new GoogleGenAI({ httpOptions: { retryOptions } });
const model = "gemini-3-mock";
const tools = [{ functionDeclarations: [{ ...TOOL, parametersJsonSchema: SCHEMA }] }];

async function ask(message, conversation) {
  conversation.chat ??= chats.create({ model, config: { systemInstruction: SYSTEM, tools } });
  const { chat, isStreamed } = conversation;
  const replies = isStreamed
    ? await chat.sendMessageStream({ message })
    : [await chat.sendMessage({ message })];
  const parts = [];
  for await (const { candidates } of replies) parts.push(...candidates[0].content.parts);
  const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
  if (calls.length === 0) return parts.map(({ text }) => text).join("");
  const results = calls.map(({ name, args }) => ({
    functionResponse: { name, response: { output: getWeather(args) } },
  }));
  return ask(results, conversation);
}

await runAgent(ask, (contents, abortSignal) =>
  models.generateContentStream({ model, contents, config: { abortSignal } }),
);
