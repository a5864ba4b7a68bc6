import { missingFeature, raise } from "../missing";
import { DOMException } from "./abort";

const isTypedArray = (value: object): boolean =>
  ArrayBuffer.isView(value) && !(value instanceof DataView);

export function structuredClone(root: unknown): unknown {
  const copies = new Map<object, unknown>();
  function start<Copy>(original: object, copy: Copy): Copy {
    copies.set(original, copy);
    return copy;
  }
  function clone(value: unknown): unknown {
    if (typeof value === "function" || typeof value === "symbol") {
      throw new DOMException(`A ${typeof value} could not be cloned.`, "DataCloneError");
    }
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (value instanceof Date || value instanceof RegExp || isTypedArray(value)) {
      return start(value, Reflect.construct(value.constructor, [value]));
    }
    if (value instanceof Map) {
      const map = start(value, new Map());
      for (const [key, item] of value) map.set(clone(key), clone(item));
      return map;
    }
    if (value instanceof Set) {
      const set = start(value, new Set());
      for (const item of value) set.add(clone(item));
      return set;
    }
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (kind !== "Object" && kind !== "Array") raise(missingFeature(`structuredClone(${kind})`));
    const copy = start(value, Array.isArray(value) ? new Array(value.length) : {});
    for (const [key, item] of Object.entries(value)) {
      const plain = { enumerable: true, writable: true, configurable: true };
      Object.defineProperty(copy, key, { ...plain, value: clone(item) });
    }
    return copy;
  }
  return clone(root);
}
