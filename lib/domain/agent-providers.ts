type AgentProvider = {
  label: string;
  /** What its official SDK uses unless it is given another. */
  baseUrl: string;
  /** The official SDK's variable for the base URL, and then those of LangChain, LlamaIndex and LiteLLM. */
  variables: [string, ...string[]];
};

/** The providers whose SDKs an environment variable can point at the recorder. */
export const AGENT_PROVIDERS: [AgentProvider, ...AgentProvider[]] = [
  {
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
  },
  {
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com",
    variables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
  },
  {
    label: "Gemini",
    baseUrl: "https://generativelanguage.googleapis.com",
    variables: ["GOOGLE_GEMINI_BASE_URL"],
  },
];
