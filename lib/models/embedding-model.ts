import type { ModelSettings, Provider } from "@/lib/domain/model";
import { InputError } from "@/lib/utils/errors";

/** The providers that offer embeddings, each with its default model. */
export const EMBEDDING_PROVIDERS = {
  local: "all-minilm-l6-v2",
  openai: "text-embedding-3-small",
  google: "gemini-embedding-001",
  openrouter: "openai/text-embedding-3-small",
  ollama: "nomic-embed-text",
  lmstudio: "",
  llamacpp: "",
  compatible: "",
} satisfies Partial<Record<Provider, string>>;

export function isEmbeddingProvider(name: string): name is keyof typeof EMBEDDING_PROVIDERS {
  return Object.hasOwn(EMBEDDING_PROVIDERS, name);
}

/**
 * Reads `PROVIDER:ID`. The text cannot hold a URL, so an imported file cannot redirect requests.
 * The chat model's base URL is used if both have the same provider, and otherwise the default one.
 */
export function parseEmbeddingModel(text: string, chat?: ModelSettings): ModelSettings {
  const [prefix = "", ...rest] = text.trim().split(":");
  const provider = prefix.toLowerCase();
  if (!isEmbeddingProvider(provider)) {
    const forms = Object.keys(EMBEDDING_PROVIDERS).map((name) => `${name}:ID`);
    throw new InputError(
      `"${text}" is not an embedding model. Use local, or one of: ${forms.join(", ")}.`,
    );
  }
  const id = rest.join(":") || EMBEDDING_PROVIDERS[provider];
  return { provider, id, baseUrl: chat?.provider === provider ? chat.baseUrl : undefined };
}
