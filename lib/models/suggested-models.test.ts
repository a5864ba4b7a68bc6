import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Provider } from "@/lib/domain/model";
import { SUGGESTED_MODELS, suggestedModel } from "@/lib/domain/suggested-models";
import { python } from "@/test-support/exported-agent";
import { priceOf } from "./usage";

const read = (path) => readFileSync(path, "utf8");
const quotedIn = (text) => [...text.matchAll(/["']([\w.-]+)["']/g)].map(([, id]) => id);

/** The suggested ids, and every word of the docs and templates, since any of those may be an id. */
const shown = new Set(
  [
    ...Object.values(SUGGESTED_MODELS),
    read("README.md"),
    ...["docs", "templates"].flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /\.(md|ts|py)$/.test(name))
        .map((name) => read(`${folder}/${name}`)),
    ),
  ].flatMap((text) => text.match(/\w+(?:[.-]\w+)*/g)),
);

test("Anthropic's SDK lists the suggested model, and deprecates none that we show", () => {
  const sdk = "node_modules/@anthropic-ai/sdk/src";
  expect(quotedIn(read(`${sdk}/resources/messages/messages.ts`))).toContain(
    SUGGESTED_MODELS.anthropic,
  );
  const retired = quotedIn(read(`${sdk}/internal/data/deprecated-models.ts`));
  expect(retired.filter((id) => shown.has(id))).toEqual([]);
});

test("Google's SDK, which drops a retired model from its list, has the suggested one", () => {
  const listed = quotedIn(read("node_modules/@google/genai/dist/genai.d.ts"));
  expect(listed).toContain(SUGGESTED_MODELS.google);
});

// The last release of OpenAI's TypeScript SDK for Node 20 has no shutdown dates. The Python one has.
test.skipIf(!python)("OpenAI's SDK shuts down none that we show (needs WHETSTONE_PYTHON)", () => {
  const find =
    "import importlib.util as u; print(u.find_spec('openai').submodule_search_locations[0])";
  const folder = execFileSync(python, ["-c", find], { encoding: "utf8" }).trim();
  const [listed, retired] = read(`${folder}/types/shared/chat_model.py`)
    .split("Deprecated values:")
    .map(quotedIn);
  expect(listed).toContain(SUGGESTED_MODELS.openai);
  expect(retired).toContain("gpt-5-mini");
  expect(retired.filter((id) => shown.has(id))).toEqual([]);
});

test.each(Provider.options.filter(suggestedModel))(
  "%s's suggestion has a price",
  async (provider) => {
    const settings = { provider, id: suggestedModel(provider) };
    expect(await priceOf({ input_tokens: 1000 }, settings)).toBeGreaterThan(0);
  },
);
