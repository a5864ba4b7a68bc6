import { expect, it } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { openWhetstone, SHOP, shopSources } from "@/test-support/whetstone";

const KEY = "CANARY-7731-configured";

async function exported(fields) {
  const whetstone = await openWhetstone({ OPENAI_API_KEY: KEY });
  const project = newProject({ name: "Shop", sources: shopSources(), ...fields });
  return whetstone.api.tools.export({ format: "openai-typescript", project });
}

it.each([
  [{ provider: "openai", id: "m" }, "OPENAI_API_KEY", "new OpenAI()"],
  [{ provider: "openai", id: "m", baseUrl: "http://127.0.0.1:1/v1" }, "API_KEY", "env.API_KEY"],
  [{ provider: "openrouter", id: "m" }, "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1"],
])(
  "gives an agent for %j only the key that belongs to its address",
  async (model, variable, code) => {
    const { files, commands, notes } = await exported({ model });
    // Windows' shells take no variable before a command.
    expect(commands).toEqual(["npm install", 'npm start -- "Your question"']);
    expect(notes.join()).toContain(
      `\`export ${variable}=…\`, or in PowerShell \`$env:${variable}=`,
    );
    expect(files.find(({ path }) => path === "settings.ts").text).toContain(code);
  },
);

it("masks a configured key, and names a tool that did not load", async () => {
  const broken = "export const book = tool({ inputSchema: z.object({ at: z.date() }) });";
  const result = await exported({
    sources: shopSources(`${SHOP}// ${KEY}\n${broken}`),
    system: KEY,
  });
  expect(result.files.map(({ path }) => path)).toContain("source/tools.ts");
  expect(JSON.stringify(result)).not.toContain(KEY);
  expect(result.notes[0]).toMatch(/^Left out.*book/);
});
