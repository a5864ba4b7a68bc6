import type { Json } from "@/lib/domain/json";
import type { ModelSettings } from "@/lib/domain/model";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import { InputError } from "@/lib/utils/errors";
import { listAt, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { PROVIDERS } from "./providers";
import { connect, isModelError, type ModelAuth, maskKey } from "./remote/connection";

const TIMEOUT_MS = 15_000;

/** Both APIs paginate, but allow a page that is far larger than their list of models. */
const QUERIES: Partial<Record<ModelSettings["provider"], string>> = {
  anthropic: "?limit=1000",
  google: "?pageSize=1000",
};

/** The ids of the models that the endpoint offers. Throws an `InputError` that says what to fix. */
export async function listModels(settings: ModelSettings, auth: ModelAuth): Promise<string[]> {
  if (settings.provider === "builtin") return [BUILTIN_MODEL.id];
  const { cloud, label } = PROVIDERS[settings.provider];
  if (cloud) throw new InputError(`${label} does not list its models here. Type an id.`);
  const connection = connect(settings, auth);
  if (isModelError(connection)) throw new InputError(connection.message);
  const url = `${connection.endpoint}/models${QUERIES[settings.provider] ?? ""}`;
  const response = await connection.send(url, {
    headers: settings.provider === "anthropic" ? { "anthropic-version": "2023-06-01" } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (isModelError(response)) throw new InputError(maskKey(response.message, auth));
  const body = parseJson(await response.text().catch(() => ""));
  const models = valueAt(body, "data") ?? valueAt(body, "models") ?? body;
  // Ollama answers `data: null` until a model has been pulled.
  if (!Array.isArray(models) && textAt(body, "object") !== "list") {
    throw new InputError(
      `${url} did not return a list of models. Check the base URL: it usually ends in /v1.`,
    );
  }
  const ids = listAt(models).filter(canChat).map(idOf).filter(Boolean);
  return [...new Set(ids)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

function idOf(model: Json): string {
  return textAt(model, "id") || textAt(model, "name").replace(/^models\//, "");
}

/** Only Google's list says which models cannot chat. */
function canChat(model: Json): boolean {
  const methods = listAt(model, "supportedGenerationMethods");
  return methods.length === 0 || methods.includes("generateContent");
}
