import type { ModelSettings } from "@/lib/domain/model";
import { apiOf } from "../providers";
import type { RequestFormat } from "./request-format";

export async function loadRequestFormat(settings: ModelSettings): Promise<RequestFormat> {
  const api = apiOf(settings);
  if (settings.provider === "vertex") {
    const { vertexClaudeFormat, vertexGeminiFormat } = await import("./vertex");
    return api === "anthropic" ? vertexClaudeFormat : vertexGeminiFormat;
  }
  if (api === "azure") return (await import("./azure")).azureFormat;
  if (api === "bedrock") return (await import("./bedrock")).bedrockFormat;
  if (api === "openai") return (await import("./openai")).responsesFormat;
  if (api === "openai-chat") return (await import("./openai")).openaiChatFormat;
  if (api === "anthropic") return (await import("./anthropic")).anthropicFormat;
  if (api === "google") return (await import("./gemini")).geminiFormat;
  return (await import("./compatible")).compatibleFormat;
}
