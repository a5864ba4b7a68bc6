// What the Node agents share. None of them knows about Whetstone.
export const SYSTEM = "You report the weather.";
export const TOOL = { name: "get_weather", description: "Gives today's weather in a city." };
export const SCHEMA = {
  type: "object",
  properties: { city: { type: "string" } },
  required: ["city"],
  additionalProperties: false,
};

export const getWeather = ({ city }) => `Sunny in ${city}.`;

/**
 * Holds the same conversation twice at once, streamed and not, and prints the answers.
 * `ask(question, { history, isStreamed })` adds to the history and returns the answer.
 * `startStory(signal)` returns a stream, which is cancelled at its first event.
 */
export async function runAgent(ask, startStory) {
  async function converse(isStreamed) {
    const conversation = { history: [], isStreamed };
    return [await ask("Oslo and Rome?", conversation), await ask("And Lima?", conversation)];
  }
  console.log(JSON.stringify(await Promise.all([converse(false), converse(true)])));
  if (!startStory) return;
  const cancel = new AbortController();
  for await (const _event of await startStory("Tell a story.", cancel.signal)) break;
  cancel.abort();
}
