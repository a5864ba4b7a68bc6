import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { OpenApiOperation, OpenApiSummary } from "@/lib/domain/network-access";
import { originIn } from "@/lib/domain/origins";
import type { SourceFile } from "@/lib/domain/source";
import { HttpHandler } from "@/lib/domain/tool";
import { InputError, isInputError } from "@/lib/utils/errors";
import { freeName } from "@/lib/utils/free-name";
import { atPath, isObject, textAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { readValue } from "../documents/read-document";
import { follow } from "./gather-schemas";
import { readOperation } from "./read-operation";

const METHODS = HttpHandler.shape.method.options;
const OTHER_METHODS = ["OPTIONS", "TRACE", "QUERY"];
const MAX_NAME_LENGTH = 64;

/** The address of the first server that a document, path or operation lists. */
function serverOf(node: JsonObject): string {
  const server = atPath(node, ["servers", 0]);
  return textAt(server, "url").replace(/\{([^{}]+)\}/g, (whole, name) =>
    String(atPath(server, ["variables", name, "default"]) ?? whole),
  );
}

/** The base URL of an operation that has its own server. Empty if it uses the document's server. */
function ownBaseOf(own: string, shared: string): string {
  if (!own || own === shared) return "";
  if (!URL.canParse(own, originIn(shared) && shared)) {
    throw new InputError(`its own server, ${own}, is not a full address`);
  }
  return new URL(own, originIn(shared) && shared).href.replace(/\/+$/, "");
}

function nameFor(wanted: string, taken: Map<string, unknown>): string {
  const base = (wanted.match(/[A-Za-z0-9_-]+/g) ?? ["operation"]).join("_");
  return freeName(taken, (count) => {
    const suffix = count === 1 ? "" : `_${count}`;
    return base.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
  });
}

/** The operations of an OpenAPI 3 document. Nothing is fetched, whatever the document refers to. */
export function readApi(file: SourceFile): OpenApiSummary {
  const document = readValue(file);
  if (!isObject(document) || !/^3/.test(String(document.openapi))) {
    throw new InputError(`${file.path} is not OpenAPI 3. If it is Swagger 2, convert it first.`);
  }
  const server = serverOf(document);
  const operations = new Map<string, OpenApiOperation>();
  const warnings: string[] = [];
  const unresolved = new Set<string>();
  const onUnresolved = (ref: string): void => void unresolved.add(ref);

  for (const [path, node] of Object.entries(isObject(document.paths) ? document.paths : {})) {
    if (!path.startsWith("/")) continue;
    const item = follow(document, node) ?? {};
    if (!follow(document, node)) warnings.push(`${path} is left out: it is not in this document.`);
    for (const method of OTHER_METHODS.filter((each) => item[each.toLowerCase()])) {
      warnings.push(`${method} ${path} is left out: a tool cannot use that method.`);
    }
    for (const method of METHODS) {
      const operation = item[method.toLowerCase()];
      if (!isObject(operation)) continue;
      if (operations.size === LIMITS.tools) {
        throw new InputError(`${file.path} has more than ${plural(LIMITS.tools, "operation")}.`);
      }
      const wanted = String(operation.operationId ?? `${method.toLowerCase()} ${path}`);
      const name = nameFor(wanted, operations);
      try {
        const tool = readOperation({ document, path, method, item, operation, onUnresolved });
        const url = ownBaseOf(serverOf(operation) || serverOf(item), server) + tool.handler.url;
        operations.set(name, { name, ...tool, handler: { ...tool.handler, url } });
      } catch (error) {
        if (!isInputError(error)) throw error;
        warnings.push(`${method} ${path} is left out: ${error.message}.`);
      }
    }
  }
  for (const ref of unresolved) {
    warnings.push(
      `\`${ref}\` is not in this document and is not fetched, so any value is accepted for it.`,
    );
  }
  if (operations.size === 0) {
    throw new InputError(
      [`${file.path} has no operation to import.`, warnings[0]].join(" ").trim(),
    );
  }
  return {
    title: String(atPath(document, ["info", "title"]) ?? "API"),
    baseUrl: originIn(server) ? server : "",
    operations: [...operations.values()],
    warnings,
  };
}
