import { withSecrets } from "@/lib/domain/secret-references";
import type { SourceFile } from "@/lib/domain/source";
import { stringifyJson } from "@/lib/utils/json";
import type { AgentApi, AgentPlan } from "./agent-plan";
import { list, quote, typescriptValue } from "./literals";

type ProviderSdk = {
  package: string;
  version: string;
  create: string /** The path within the package. */;
  entry?: string;
  method?: string;
};

const OPENAI: ProviderSdk = { package: "@ai-sdk/openai", version: "^3", create: "createOpenAI" };
const VERTEX: ProviderSdk = {
  package: "@ai-sdk/google-vertex",
  version: "^4",
  create: "createVertex",
};
const AI_SDK: Record<AgentApi, ProviderSdk> = {
  openai: OPENAI,
  "openai-chat": { ...OPENAI, method: ".chat" },
  anthropic: { package: "@ai-sdk/anthropic", version: "^3", create: "createAnthropic" },
  google: { package: "@ai-sdk/google", version: "^3", create: "createGoogleGenerativeAI" },
  azure: { package: "@ai-sdk/azure", version: "^3", create: "createAzure" },
  bedrock: { package: "@ai-sdk/amazon-bedrock", version: "^4", create: "createAmazonBedrock" },
  vertex: VERTEX,
  "vertex-anthropic": { ...VERTEX, entry: "/anthropic", create: "createVertexAnthropic" },
  compatible: {
    package: "@ai-sdk/openai-compatible",
    version: "^2",
    create: "createOpenAICompatible",
  },
};

export function settingsFile({ format, model, system, limits, tools }: AgentPlan): SourceFile {
  const options = [
    ...(format === "ai-sdk" && model.api === "compatible" ? ['name: "server"'] : []),
    ...Object.entries(model.place ?? {}).map(
      ([name, value]) => `${name}: ${typescriptValue(value)}`,
    ),
    // With no key at all, an SDK would fall back on the provider's usual variable.
    ...(model.baseUrl
      ? [
          `baseURL: ${withSecrets(quote(model.baseUrl), (name) => `" + process.env.${name} + "`)}`,
          `apiKey: process.env.${model.keyVariable} ?? "none"`,
        ]
      : []),
  ];
  const given = options.length > 0 ? list("{", options, "}") : "";
  const id = `process.env.MODEL ?? ${quote(model.id)}`;
  const sdk = AI_SDK[model.api];
  const search = tools.some(({ spec }) => spec.deferLoading)
    ? `{ tool_search: provider.tools.${model.api.endsWith("anthropic") ? "toolSearchBm25_20251119" : "toolSearch"}() }`
    : "{}";
  const connection =
    format === "ai-sdk"
      ? `import { ${sdk.create} } from "${sdk.package}${sdk.entry ?? ""}";

const provider = ${sdk.create}(${given});
export const model = provider${sdk.method ?? ""}(${id});
export const providerOptions = ${typescriptValue(model.providerOptions ?? {})};

/** The tools that the provider runs itself. */
export const providerTools = ${search};`
      : `import OpenAI from "openai";

export const client = new OpenAI(${given});
export const model = ${id};
export const options: object = ${typescriptValue(model.bodyFields ?? {})};`;
  const text = `${connection}

export const system: string = ${quote(system)};

export const limits = ${typescriptValue(limits)};
`;
  return { path: "settings.ts", text };
}

export function packageFile(
  { format, model }: AgentPlan,
  { zod, reusesCode }: { zod: 3 | 4; reusesCode: boolean },
): SourceFile {
  const sdk = AI_SDK[model.api];
  const dependencies = {
    ...(format === "ai-sdk" ? { [sdk.package]: sdk.version } : { openai: "^6" }),
    ...((format === "ai-sdk" || reusesCode) && { ai: "^6" }),
    tsx: "^4",
    zod: zod === 3 ? "^3.25.76" : "^4",
  };
  const manifest = {
    private: true,
    type: "module",
    scripts: { start: "tsx agent.ts" },
    dependencies,
  };
  return { path: "package.json", text: `${stringifyJson(manifest, 2)}\n` };
}
