import type { LocalKind, LocalState } from "@/lib/domain/local-model";
import type { ModelSettings } from "@/lib/domain/model";

type CatalogueEntry = {
  id: string;
  kind: LocalKind;
  label: string;
  hint: string;
  licence: string;
  /** On Hugging Face. */
  repository: string;
  /** The first file has the weights. */
  files: string[];
  bytes: number;
};

export const DEFAULT_LOCAL_MODEL: ModelSettings = { provider: "local", id: "qwen3-1.7b" };

/** On the first screen: the one that we have run, and the best by its published scores. */
export const OFFERED_LOCAL_MODELS = ["granite-4.0-350m", DEFAULT_LOCAL_MODEL.id];

export const CATALOGUE: CatalogueEntry[] = [
  {
    id: "qwen3-1.7b",
    kind: "chat",
    label: "Qwen3 1.7B",
    hint: "The best of these by its published scores. We have not run it.",
    licence: "Apache-2.0",
    repository: "Qwen/Qwen3-1.7B-GGUF",
    files: ["Qwen3-1.7B-Q8_0.gguf"],
    bytes: 1_834_426_016,
  },
  {
    id: "qwen3-0.6b",
    kind: "chat",
    label: "Qwen3 0.6B",
    hint: "A third of the size: faster, and wrong more often. We have not run it.",
    licence: "Apache-2.0",
    repository: "Qwen/Qwen3-0.6B-GGUF",
    files: ["Qwen3-0.6B-Q8_0.gguf"],
    bytes: 639_446_688,
  },
  {
    id: "granite-4.0-350m",
    kind: "chat",
    label: "Granite 4.0 350M",
    hint: "The one that we have run and measured. It is quick, and makes mistakes that you can fix.",
    licence: "Apache-2.0",
    repository: "ibm-granite/granite-4.0-350m-GGUF",
    files: ["granite-4.0-350m-Q8_0.gguf"],
    bytes: 378_138_016,
  },
  {
    id: "all-minilm-l6-v2",
    kind: "embedding",
    label: "all-MiniLM-L6-v2",
    hint: "For English.",
    licence: "Apache-2.0",
    repository: "Xenova/all-MiniLM-L6-v2",
    files: ["onnx/model_quantized.onnx", "tokenizer.json", "tokenizer_config.json"],
    bytes: 23_684_397,
  },
];

/** `bytes` is the size once installed on Linux. */
export const RUNTIMES: Record<LocalKind, { name: string; licence: string; bytes: number }> = {
  chat: { name: "node-llama-cpp", licence: "MIT", bytes: 90e6 },
  embedding: { name: "ONNX Runtime", licence: "MIT", bytes: 310e6 },
};

export function entryOf(id: string): CatalogueEntry | undefined {
  return CATALOGUE.find((entry) => entry.id === id.toLowerCase());
}

/** Only the file name is shown, since a path may contain the user's name. */
export function localName(id: string): string {
  return id.replace(/^.*[\\/]/, "");
}

export function formatSize(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** What would be downloaded, to be shown before the download starts. */
export function describeDownloads({ id, kind, hasModel, hasRuntime }: LocalState): string[] {
  const entry = entryOf(id);
  const { name, bytes, licence } = RUNTIMES[kind];
  return [
    ...(entry && !hasModel
      ? [`${entry.repository} from Hugging Face: ${formatSize(entry.bytes)}, ${entry.licence}`]
      : []),
    ...(hasRuntime ? [] : [`${name} from npm: about ${formatSize(bytes)}, ${licence}`]),
  ];
}

/** The progress of a download, as text. */
export function progressText({ id, kind, bytes, hasModel }: LocalState): string {
  if (hasModel) return `Installing ${RUNTIMES[kind].name}…`;
  return `${formatSize(bytes)} of ${formatSize(entryOf(id)?.bytes ?? 0)}`;
}
