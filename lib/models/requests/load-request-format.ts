import type { Provider } from "@/lib/domain/model";
import type { RequestFormat } from "./request-format";

export async function loadRequestFormat(provider: Provider): Promise<RequestFormat> {
  switch (provider) {
    case "openai":
      return (await import("./openai")).responsesFormat;
    case "openai-chat":
      return (await import("./openai")).openaiChatFormat;
    case "anthropic":
      return (await import("./anthropic")).anthropicFormat;
    case "google":
      return (await import("./gemini")).geminiFormat;
    default:
      return (await import("./compatible")).compatibleFormat;
  }
}
