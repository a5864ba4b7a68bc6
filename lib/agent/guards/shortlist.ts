import type { EventOf } from "@/lib/domain/event";
import type { JsonObject } from "@/lib/domain/json";
import type { Message } from "@/lib/domain/message";
import type { ToolChoice } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { estimateToolTokens } from "@/lib/schema/tokens";
import { createSearch, type Embed } from "@/lib/similarity/embeddings";
import type { Questions } from "@/lib/similarity/rank";
import {
  FOR_EARLIER_MESSAGE,
  MAX_QUERY_LENGTH,
  SEARCH,
  searchToolFor,
} from "@/lib/similarity/search-tool";
import { asText, isObject } from "@/lib/utils/json";
import type { CallEnding } from "../ending";

type Choice = { tools: ToolSpec[]; report: EventOf<"step-start">["shortlist"] };

export type Shortlist = {
  searchTool: ToolSpec;
  /** What to send with a step. It follows from the conversation alone, so a fork gets the same. */
  choose: (messages: Message[], toolChoice: ToolChoice) => Promise<Choice>;
  search: (input: JsonObject) => Promise<CallEnding>;
};

export function createShortlist(
  tools: ToolSpec[],
  size: number,
  embed?: Embed,
  questions?: Questions,
): Shortlist {
  const searchTool = searchToolFor(tools);
  const rank = createSearch(tools, embed, questions);
  const relevantTo = async (text: string): Promise<ToolSpec[]> =>
    (await rank(text.slice(0, MAX_QUERY_LENGTH)))
      .filter(({ score }) => score > 0)
      .map(({ tool }) => tool);
  let sent = new Set<ToolSpec>();

  async function choose(messages: Message[], toolChoice: ToolChoice): Promise<Choice> {
    const [latest, earlier] = messages.filter((message) => message.role === "user").reverse();
    const named = namesInUse(messages, searchTool.name);
    const forced = typeof toolChoice === "object" ? toolChoice.toolId : undefined;
    sent = new Set([
      ...(latest ? await relevantTo(latest.text) : []).slice(0, size),
      ...(earlier ? await relevantTo(earlier.text) : []).slice(0, FOR_EARLIER_MESSAGE),
      ...tools.filter(({ id, name }) => id === forced || named.has(name)),
    ]);
    // A set also visits what is added to it, so this follows a chain to its start.
    for (const { settings } of sent) {
      for (const need of settings?.dependsOn ?? []) {
        const needed = tools.find((tool) => originalIdsOf(tool).includes(need.tool));
        if (needed) sent.add(needed);
      }
    }
    // The original order is kept, so that the ranking does not influence the model's choice.
    const kept = tools.filter((tool) => sent.has(tool));
    const all = [...kept, searchTool];
    return {
      tools: all,
      report: {
        toolIds: kept.flatMap(originalIdsOf),
        names: kept.map(({ name }) => name),
        search: searchTool.name,
        of: tools.length,
        tokensSaved: tokensIn(tools) - tokensIn(all),
      },
    };
  }

  async function search({ query = "" }: JsonObject): Promise<CallEnding> {
    const others = (await relevantTo(asText(query))).filter((tool) => !sent.has(tool));
    const found = others.slice(0, SEARCH.atOnce).map(({ name }) => name);
    const message = found.length > 0 ? SEARCH.found : SEARCH.none;
    return { outcome: "ok", value: { found, message } };
  }

  return { searchTool, choose, search };
}

/** The tools that the model has called, or found by searching. */
function namesInUse(messages: Message[], searchName: string): Set<string> {
  const results = messages.flatMap((message) => (message.role === "tool" ? message.results : []));
  return new Set(
    results.flatMap(({ name, content }) =>
      name === searchName && isObject(content) && Array.isArray(content.found)
        ? content.found.map(asText)
        : name,
    ),
  );
}

function tokensIn(tools: ToolSpec[]): number {
  return tools.reduce((sum, tool) => sum + estimateToolTokens(tool), 0);
}
