import type { Provider } from "@/lib/domain/model";
import type { RequestFormat } from "./request-format";

export async function loadRequestFormat(provider: Provider): Promise<RequestFormat> {
  if (provider === "openai") return (await import("./openai")).responsesFormat;
  if (provider === "openai-chat") return (await import("./openai")).openaiChatFormat;
  if (provider === "anthropic") return (await import("./anthropic")).anthropicFormat;
  if (provider === "google") return (await import("./gemini")).geminiFormat;
  return (await import("./compatible")).compatibleFormat;
}
