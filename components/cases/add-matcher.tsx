import type { ReactNode } from "react";
import { readObject } from "@/components/code/read-object";
import { Select } from "@/components/ui/input";
import type { Json } from "@/lib/domain/json";
import { parametersOf } from "@/lib/schema/parameters";
import { stringifyJson } from "@/lib/utils/json";
import type { CaseTool } from "./case-form";

const CONDITIONS: [words: string, start: Json][] = [
  ["is exactly…", ""],
  ["contains…", { $contains: "" }],
  ["matches the pattern…", { $matches: "" }],
  ["is one of…", { $oneOf: ["", ""] }],
  ["is left out", { $absent: true }],
  ["is given", { $absent: false }],
];

/** `caret` is the place in `json` where the value is still to be typed. */
type Props = {
  label: string;
  tool?: CaseTool;
  json: string;
  onAdd: (json: string, caret: number) => void;
};

/** Writes the start of a condition into the arguments, so that nobody has to know the matchers' names. */
export function AddMatcher({ label, tool, json, onAdd }: Props): ReactNode {
  const names = (tool ? parametersOf(tool.inputSchema) : []).flatMap(({ path }) =>
    path.length === 1 ? path : [],
  );
  const typed = readObject(json.trim() || "{}");
  if (names.length === 0) return null;

  function add(choice: number): void {
    const name = names[Math.floor(choice / CONDITIONS.length)];
    const start = CONDITIONS[choice % CONDITIONS.length]?.[1];
    if (!typed.ok || name === undefined) return;
    const { [name]: _, ...others } = typed.value;
    const text = stringifyJson({ ...others, [name]: start });
    const blank = text.indexOf('""', stringifyJson(others).length - 1);
    onAdd(text, blank < 0 ? text.length : blank + 1);
  }

  return (
    <Select
      aria-label={label}
      className="w-full text-muted"
      disabled={!typed.ok}
      value=""
      onChange={({ target }) => add(Number(target.value))}
    >
      <option value="">Check an argument…</option>
      {names.map((name, at) => (
        <optgroup key={name} label={name}>
          {CONDITIONS.map(([words], index) => (
            <option key={words} value={at * CONDITIONS.length + index}>
              {name} {words}
            </option>
          ))}
        </optgroup>
      ))}
    </Select>
  );
}
