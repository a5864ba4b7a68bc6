import { useState } from "react";
import { useProject } from "./store";

/** As `useState`, but the value outlasts a change of tab or tool. It is never saved. `key` must not change. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const kept = useProject((state) => state.kept);
  const [value, setValue] = useState(() => (kept.has(key) ? (kept.get(key) as Value) : initial));
  return [
    value,
    (next) => {
      kept.set(key, next);
      setValue(next);
    },
  ];
}
