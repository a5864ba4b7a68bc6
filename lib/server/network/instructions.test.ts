import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { everything } from "@/test-support/mcp/servers";
import { connectServers } from "@/test-support/real-tools";
import { openShop, openWhetstone } from "@/test-support/whetstone";

test("a server's instructions follow the system prompt, in a run and in an exported agent", async () => {
  // What the official server "everything" gives as its instructions.
  const path = join(dirname(everything.args[0]), "docs", "instructions.md");
  const given = readFileSync(path, "utf8").trim();
  const sources = await connectServers(await openWhetstone(), { everything });
  const shop = await openShop([{ text: "Hello" }], { sources, system: "Be brief." });
  await shop.ask("Hi");
  const whole = `Be brief.\n\n# Instructions from MCP servers\n\n## everything\n\n${given}`;
  expect(shop.provider.requests[0].body.messages[0]).toEqual({ role: "system", content: whole });

  const { files } = await shop.api.tools.export({
    format: "ai-sdk",
    project: shop.project,
  });
  expect(files.find((file) => file.path === "settings.ts").text).toContain("## everything");

  const edit = { kind: "instructions", server: "everything", instructions: "Only echo." };
  const variants = [{ ...shop.project.variants[0], edits: [edit] }];
  const edited = await openShop([{ text: "Hello" }], { sources, variants });
  await edited.ask("Hi");
  expect(edited.provider.requests[0].body.messages[0].content).toBe(
    "# Instructions from MCP servers\n\n## everything\n\nOnly echo.",
  );
  const { conflicts } = await edited.api.tools.analyze({ ...edited.project, sources: [] });
  expect(conflicts).toEqual([{ edit, message: "There is no MCP server `everything`." }]);
}, 60_000);
