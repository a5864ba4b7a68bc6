import type { Provider } from "@/lib/domain/model";
import type { Wire } from "./wire";

export async function loadWire(provider: Provider): Promise<Wire> {
  switch (provider) {
    case "openai":
      return (await import("./openai")).responsesWire;
    case "openai-chat":
      return (await import("./openai")).openaiChatWire;
    case "anthropic":
      return (await import("./anthropic")).anthropicWire;
    case "google":
      return (await import("./gemini")).geminiWire;
    default:
      return (await import("./compatible")).compatibleWire;
  }
}
